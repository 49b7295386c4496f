#include "wrappers/backends/msvc/flags.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/program_database.h"
#include "wrappers/backends/time_macros.h"
#include "wrappers/options/policy.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum { FIRST_CONFORMING_PREPROCESSOR = 1925 };

static bool is_option(const char *word) {
    return *word == '/' || *word == '-';
}

const char *msvc_flags_given(const struct invocation *invocation, const char *start) {
    const char *last = NULL;
    LIST_FOR_EACH(argument, invocation->sent)
        LIST_FOR_EACH(word, argument->words) {
            const char *rest = is_option(*word) ? text_after(*word + 1, start) : NULL;
            last = rest && argument->role != ROLE_INPUT ? rest : last;
        }
    return last;
}

/* The same for link, which ignores letter case. When another tool starts it, it reads its own variables. */
static const char *given_to_linker(const struct invocation *invocation, const char *start) {
    const char *before = os_variable("LINK"), *after = os_variable("_LINK_"), *last = NULL;
    struct strings words = quoting_split(QUOTING_LINKER, before ? before : "");
    LIST_FOR_EACH(argument, invocation->sent)
        if (argument->for_linker || invocation->tool == TOOL_LINK || invocation->tool == TOOL_LIB)
            strings_extend(&words, argument->words);
    strings_extend(&words, quoting_split(QUOTING_LINKER, after ? after : ""));
    LIST_FOR_EACH(word, words)
        if (is_option(*word) && text_after_any_case(*word + 1, start))
            last = text_after_any_case(*word + 1, start);
    return last;
}

/* Whether `init` found that the tool has this flag, and the output is to be reproducible. */
static bool can_use(const struct toolchain *toolchain, enum program program, const char *flag) {
    const struct lock *lock = &toolchain->lock;
    const struct strings known[PROGRAM_COUNT] = {[PROGRAM_COMPILER] = lock->compiler_flags,
                                                 [PROGRAM_LINKER] = lock->linker_flags,
                                                 [PROGRAM_ARCHIVER] = lock->archiver_flags,
                                                 [PROGRAM_ASSEMBLER] = lock->assembler_flags};
    return toolchain_is_reproducible(toolchain) && strings_contain(known[program], flag);
}

static void add_if_usable(struct strings *flags, const struct toolchain *toolchain, enum program program,
                          const char *flag) {
    if (can_use(toolchain, program, flag))
        strings_add(flags, flag);
}

/* An incremental link depends on the one before it. Whoever asks for one has chosen speed. */
static bool asks_for_incremental_link(const struct invocation *invocation) {
    const char *choice = invocation->mode == MODE_LINK ? given_to_linker(invocation, "INCREMENTAL") : NULL;
    return choice && !text_equal_any_case(choice, ":NO");
}

/* An object names its PDB by a path that the linker must be able to follow. */
static bool needs_real_paths(const struct invocation *invocation) {
    bool has_database = invocation->is_cuda ? msvc_flags_given(invocation, "Zi") || msvc_flags_given(invocation, "ZI")
                                            : msvc_database_path(invocation) != NULL;
    return has_database || text_equal(msvc_flags_given(invocation, "FC"), "") ||
           text_equal(msvc_flags_given(invocation, "Gm"), "") || msvc_flags_given(invocation, "pathmap:") ||
           asks_for_incremental_link(invocation);
}

bool msvc_flags_map_paths(const struct toolchain *toolchain, const struct invocation *invocation) {
    if (invocation->tool == TOOL_LINK)
        return can_use(toolchain, PROGRAM_LINKER, "/pathmap") && !asks_for_incremental_link(invocation);
    return invocation_compiles(invocation) && can_use(toolchain, PROGRAM_COMPILER, "/pathmap") &&
           !needs_real_paths(invocation);
}

bool msvc_flags_need_fixed_directory(const struct toolchain *toolchain, const struct invocation *invocation) {
    if (!toolchain_is_reproducible(toolchain))
        return false;
    if (invocation->tool == TOOL_LIB) /* an export file names itself */
        return given_to_linker(invocation, "DEF");
    if (invocation_compiles(invocation)) /* intermediate code keeps the whole command */
        return !needs_real_paths(invocation) && (text_equal(msvc_flags_given(invocation, "GL"), "") ||
                                                 !can_use(toolchain, PROGRAM_COMPILER, "/pathmap"));
    return invocation->tool == TOOL_ML;
}

static void add_path_map(struct strings *flags, const char *directory, const char *name) {
    /* The tools split the option at its first "=". */
    if (!strchr(directory, '='))
        strings_add(flags,
                    text_format("/pathmap:%s=%s", path_with_backslashes(directory), path_with_backslashes(name)));
}

/* How far above the working directory the arguments reach. */
static size_t levels_above(const struct invocation *invocation) {
    size_t most = 0;
    LIST_FOR_EACH(argument, *invocation) {
        size_t levels = 0;
        const char *path = text_after(argument->value, "..") ? text_concat(path_normalize(argument->value), "/") : "";
        while ((path = text_after(path, "../")))
            levels++;
        most = levels > most ? levels : most;
    }
    return most;
}

/* The first map that fits a path counts. */
static void add_path_maps(struct strings *flags, const struct msvc_paths *paths, const struct invocation *invocation) {
    const struct launcher *launcher = paths->launcher;
    const struct local *local = &launcher->toolchain->local;
    LIST_FOR_EACH(entry, *paths) {
        const char *inside = path_inside(path_normalize(entry->original), launcher->host_directory);
        const char *name = inside ? inside : entry->original;
        add_path_map(flags, entry->alias, path_is_absolute(name) ? wine_to_windows(name) : path_join(".", name));
    }
    add_path_map(flags, launcher->directory, ".");
    /* cl also follows its maps backwards, to a PCH, so no two of them share a name. */
    struct trees trees = policy_hidden_trees(launcher->toolchain, invocation);
    LIST_FOR_EACH(tree, trees)
        add_path_map(flags, wine_to_windows(tree->path), tree->name);
    const char *const roots[][2] = {{local->toolset_root, "msvc"},
                                    {local->sdk_root, "sdk"},
                                    {local->cuda_include, "cuda/include"},
                                    {local->cuda, "cuda"}};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (roots[i][0])
            add_path_map(flags, wine_to_windows(roots[i][0]), roots[i][1]);
    const char *parent = text_replace(launcher->directory, "\\", "/"), *name = "..";
    for (size_t levels = levels_above(invocation); levels && strchr(parent = path_parent(parent), '/'); levels--) {
        add_path_map(flags, parent, name);
        name = path_join(name, "..");
    }
}

/* The mode warns of time macros and of full paths, which would fail a build with /WX. */
static void add_deterministic_mode(struct strings *flags, const struct invocation *invocation) {
    if (msvc_flags_given(invocation, "experimental:deterministic"))
        return;
    strings_add(flags, "/experimental:deterministic");
    struct strings numbers = STRINGS("5048", "5049");
    LIST_FOR_EACH(number, numbers) {
        bool is_set = false;
        LIST_FOR_EACH(argument, *invocation)
            is_set |= argument->role == ROLE_WARNING && text_ends(argument->value, *number);
        if (!is_set)
            strings_add(flags, text_concat("/wd", *number));
    }
}

static void add_time_macros(struct strings *flags, const struct toolchain *toolchain,
                            const struct invocation *invocation) {
    /* cl ignores a definition of these macros unless /d1nodatetime has removed its own. */
    if (msvc_flags_given(invocation, "d1nodatetime") || !can_use(toolchain, PROGRAM_COMPILER, "/d1nodatetime"))
        return;
    strings_add(flags, "/d1nodatetime");
    strings_extend(flags, time_macros_for(invocation));
}

/* With /Brepro a tool reads its output back to stamp it, and fails if it cannot. */
static bool discards_output(const struct invocation *invocation) {
    const char *output = invocation->output;
    return output &&
           (text_equal_any_case(path_with_suffix(path_name(output), ""), "nul") || os_stat(output).kind == OS_OTHER);
}

struct strings msvc_flags_for_compiler(const struct msvc_paths *paths, const struct invocation *invocation) {
    const struct toolchain *toolchain = paths->launcher->toolchain;
    struct strings flags = {0};
    /* cl hands /Brepro on to link. */
    if (!msvc_flags_given(invocation, "Brepro") && !asks_for_incremental_link(invocation) &&
        !discards_output(invocation))
        add_if_usable(&flags, toolchain, PROGRAM_COMPILER, "/Brepro");
    add_time_macros(&flags, toolchain, invocation);
    if (!needs_real_paths(invocation) && can_use(toolchain, PROGRAM_COMPILER, "/experimental:deterministic"))
        add_deterministic_mode(&flags, invocation);
    if (msvc_flags_map_paths(toolchain, invocation))
        add_path_maps(&flags, paths, invocation);
    /* Without a level, cl ignores /external:I and then misses the headers. */
    if (!invocation->is_cuda && msvc_flags_given(invocation, "external:I") &&
        !msvc_flags_given(invocation, "external:W"))
        strings_add(&flags, "/external:W0");
    const char *cuda = invocation->is_cuda ? toolchain->lock.cuda : NULL;
    if (cuda && text_compare_versions(cuda, "13.2") >= 0 && toolchain->lock.msc_ver >= FIRST_CONFORMING_PREPROCESSOR &&
        !msvc_flags_given(invocation, "Zc:preprocessor"))
        strings_add(&flags, "/Zc:preprocessor"); /* its headers stop at the traditional one */
    return flags;
}

/* What /ZI compiled asks the linker for an incremental link, and it warns if it gets none. */
static bool is_for_edit_and_continue(const struct invocation *invocation) {
    bool found = msvc_flags_given(invocation, "ZI");
    for (size_t i = 0; !found && i < invocation->inputs.count; i++)
        found = file_contains(invocation->inputs.items[i], "/EDITANDCONTINUE");
    return found;
}

struct strings msvc_flags_for_linker(const struct launcher *launcher, const struct invocation *invocation) {
    const struct toolchain *toolchain = launcher->toolchain;
    struct strings flags = {0};
    if (asks_for_incremental_link(invocation) || discards_output(invocation) || !toolchain_is_reproducible(toolchain))
        return flags;
    /* Debug information alone makes a link incremental. */
    bool may_be_incremental =
        (invocation->debugs || given_to_linker(invocation, "DEBUG")) && !given_to_linker(invocation, "INCREMENTAL");
    if (may_be_incremental && (given_to_linker(invocation, "ILK:") || is_for_edit_and_continue(invocation)))
        return flags;
    add_if_usable(&flags, toolchain, PROGRAM_LINKER, "/Brepro");
    add_if_usable(&flags, toolchain, PROGRAM_LINKER, "/experimental:deterministic");
    if (flags.count && may_be_incremental)
        strings_add(&flags, "/INCREMENTAL:NO");
    if (can_use(toolchain, PROGRAM_LINKER, "/PDBALTPATH") && !given_to_linker(invocation, "PDBALTPATH"))
        strings_add(&flags, "/PDBALTPATH:%_PDB%");
    if (can_use(toolchain, PROGRAM_LINKER, "/pathmap") && !given_to_linker(invocation, "pathmap:"))
        add_path_map(&flags, launcher->directory, ".");
    return flags;
}

struct strings msvc_flags_for_program(const struct toolchain *toolchain, const struct invocation *invocation,
                                      enum program program) {
    struct strings flags = {0};
    bool writes_nothing = invocation->mode == MODE_PREPROCESS || invocation->mode == MODE_SYNTAX;
    if (!writes_nothing && !discards_output(invocation))
        add_if_usable(&flags, toolchain, program, "/Brepro");
    return flags;
}

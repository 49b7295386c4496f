#include "wrappers/backends/msvc/flags.h"

#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/time_macros.h"
#include "wrappers/base/path.h"
#include "wrappers/base/quoting.h"
#include "wrappers/base/text.h"

#include <string.h>

enum { FIRST_CONFORMING_PREPROCESSOR = 1925 };

static bool is_option(const char *word) {
    return *word == '/' || *word == '-';
}

const char *msvc_flags_given(const struct invocation *invocation, const char *start) {
    const char *last = NULL;
    LIST_FOR_EACH(argument, *invocation)
        LIST_FOR_EACH(word, argument->output)
            if (argument->role != ROLE_INPUT && is_option(*word) && text_after(*word + 1, start))
                last = text_after(*word + 1, start);
    return last;
}

/* The same for link, which ignores letter case. When another tool starts it, it reads its own variables. */
static const char *given_to_linker(const struct invocation *invocation, const char *start) {
    const char *before = os_variable("LINK"), *after = os_variable("_LINK_"), *last = NULL;
    struct strings words = quoting_split(QUOTING_LINKER, before ? before : "");
    LIST_FOR_EACH(argument, *invocation)
        if (argument->for_linker || invocation->tool == TOOL_LINK)
            strings_extend(&words, argument->output);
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

bool msvc_flags_need_real_paths(const struct invocation *invocation) {
    /* An object names its PDB by a path that the linker must be able to follow. */
    const char *format = NULL;
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_DEBUG && !argument->for_linker && argument->output.count)
            format = argument->output.items[0] + 1;
    return (format && text_among(format, "Zi ZI")) || text_equal(msvc_flags_given(invocation, "FC"), "") ||
           text_equal(msvc_flags_given(invocation, "Gm"), "") || msvc_flags_given(invocation, "pathmap:");
}

static void add_path_map(struct strings *flags, const char *directory, const char *name) {
    /* cl splits the option at its first "=". */
    if (directory && !strchr(directory, '='))
        strings_add(flags, text_format("/pathmap:%s=%s", path_native(msvc_host_path(directory)), name));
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

/* An incremental link depends on the one before it. Whoever asks for one has chosen speed. */
static bool asks_for_incremental_link(const struct invocation *invocation) {
    const char *choice = invocation->mode == MODE_LINK ? given_to_linker(invocation, "INCREMENTAL") : NULL;
    return choice && !text_equal_any_case(choice, ":NO");
}

static struct strings reproducible_compile(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    if (!msvc_flags_given(invocation, "Brepro"))
        add_if_usable(&flags, toolchain, PROGRAM_COMPILER, "/Brepro");
    add_time_macros(&flags, toolchain, invocation);
    if (msvc_flags_need_real_paths(invocation) || !can_use(toolchain, PROGRAM_COMPILER, "/experimental:deterministic"))
        return flags;
    add_deterministic_mode(&flags, invocation);
    if (can_use(toolchain, PROGRAM_COMPILER, "/pathmap")) {
        add_path_map(&flags, os_working_directory(), ".");
        add_path_map(&flags, toolchain->local.toolset_root, "msvc");
        add_path_map(&flags, toolchain->local.sdk_root, "sdk");
        add_path_map(&flags, toolchain->local.cuda_include, "cuda\\include");
        add_path_map(&flags, toolchain->local.cuda, "cuda");
    }
    return flags;
}

struct strings msvc_flags_for_compiler(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    if (!asks_for_incremental_link(invocation))
        flags = reproducible_compile(toolchain, invocation);
    /* Without a level, cl ignores /external:I and then misses the headers. */
    if (msvc_flags_given(invocation, "external:I") && !msvc_flags_given(invocation, "external:W"))
        strings_add(&flags, "/external:W0");
    const char *cuda = invocation->is_cuda ? toolchain->lock.cuda : NULL;
    if (cuda && text_compare_versions(cuda, "13.2") >= 0 && toolchain->lock.msc_ver >= FIRST_CONFORMING_PREPROCESSOR &&
        !msvc_flags_given(invocation, "Zc:preprocessor"))
        strings_add(&flags, "/Zc:preprocessor"); /* its headers stop at the traditional one */
    return flags;
}

static bool holds_text(struct bytes file, const char *text) {
    size_t size = strlen(text);
    const char *end = file.data + file.size;
    for (const char *at = file.data; (at = memchr(at, *text, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= size && memcmp(at, text, size) == 0)
            return true;
    return false;
}

/* What /ZI compiled asks the linker for an incremental link, and it warns if it gets none. */
static bool is_for_edit_and_continue(const struct invocation *invocation) {
    bool found = msvc_flags_given(invocation, "ZI");
    for (size_t i = 0; !found && i < invocation->inputs.count; i++) {
        struct bytes file = os_map(invocation->inputs.items[i]);
        found = file.size && holds_text(file, "/EDITANDCONTINUE");
        if (file.data)
            os_unmap(file);
    }
    return found;
}

struct strings msvc_flags_for_linker(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    if (asks_for_incremental_link(invocation) || !toolchain_is_reproducible(toolchain))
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
        add_path_map(&flags, os_working_directory(), ".");
    return flags;
}

struct strings msvc_flags_for_program(const struct toolchain *toolchain, enum program program) {
    struct strings flags = {0};
    add_if_usable(&flags, toolchain, program, "/Brepro");
    return flags;
}

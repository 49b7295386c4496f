/* The back end that runs Microsoft's own tools. */
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/output.h"
#include "wrappers/backends/msvc/versions.h"
#include "wrappers/backends/planner.h"
#include "wrappers/backends/time_macros.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

#include <string.h>

enum { FIRST_CONFORMING_PREPROCESSOR = 1925 };

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    msvc_versions_adjust(invocation, toolchain->lock.msc_ver);
}

/* Whether an option that starts so, after its / or -, reaches the tool. */
static bool gives(const struct invocation *invocation, const char *start) {
    LIST_FOR_EACH(argument, *invocation)
        LIST_FOR_EACH(word, argument->output)
            if ((**word == '/' || **word == '-') && text_after_any_case(*word + 1, start))
                return true;
    return false;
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

static void add_path_map(struct strings *flags, const char *directory, const char *name) {
    /* cl splits the option at its first "=". */
    if (directory && !strchr(directory, '='))
        strings_add(flags, text_format("/pathmap:%s=%s", path_native(msvc_host_path(directory)), name));
}

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    add_if_usable(&flags, toolchain, PROGRAM_COMPILER, "/Brepro");
    /* Its two warnings, about time macros and full paths, would fail a build with /WX. */
    if (can_use(toolchain, PROGRAM_COMPILER, "/experimental:deterministic"))
        STRINGS_ADD(&flags, "/experimental:deterministic", "/wd5048", "/wd5049");
    if (can_use(toolchain, PROGRAM_COMPILER, "/pathmap")) {
        add_path_map(&flags, os_working_directory(), ".");
        add_path_map(&flags, toolchain->local.toolset_root, "msvc");
        add_path_map(&flags, toolchain->local.sdk_root, "sdk");
        add_path_map(&flags, toolchain->local.cuda_include, "cuda\\include");
        add_path_map(&flags, toolchain->local.cuda, "cuda");
    }
    if (can_use(toolchain, PROGRAM_COMPILER, "/D__DATE__")) {
        strings_add(&flags, "/wd4117");
        strings_extend(&flags, time_macros_for(invocation));
    }
    /* Without a level, cl ignores /external:I and says so. */
    if (gives(invocation, "external:I") && !gives(invocation, "external:W"))
        strings_add(&flags, "/external:W0");
    const char *cuda = invocation->is_cuda ? toolchain->lock.cuda : NULL;
    if (cuda && text_compare_versions(cuda, "13.2") >= 0 && toolchain->lock.msc_ver >= FIRST_CONFORMING_PREPROCESSOR &&
        !gives(invocation, "Zc:preprocessor"))
        strings_add(&flags, "/Zc:preprocessor"); /* its headers stop at the traditional one */
    return flags;
}

static struct strings linker_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    /* An incremental link depends on the one before it. Whoever asks for one has chosen speed. */
    if (gives(invocation, "INCREMENTAL") && !gives(invocation, "INCREMENTAL:NO"))
        return flags;
    add_if_usable(&flags, toolchain, PROGRAM_LINKER, "/Brepro");
    add_if_usable(&flags, toolchain, PROGRAM_LINKER, "/experimental:deterministic");
    if (flags.count && !gives(invocation, "INCREMENTAL"))
        strings_add(&flags, "/INCREMENTAL:NO");
    if (can_use(toolchain, PROGRAM_LINKER, "/PDBALTPATH") && !gives(invocation, "PDBALTPATH"))
        strings_add(&flags, "/PDBALTPATH:%_PDB%");
    return flags;
}

static enum program program_of(const struct invocation *invocation) {
    static const enum program programs[] = {[TOOL_CL] = PROGRAM_COMPILER,
                                            [TOOL_CC] = PROGRAM_COMPILER,
                                            [TOOL_LINK] = PROGRAM_LINKER,
                                            [TOOL_LIB] = PROGRAM_ARCHIVER,
                                            [TOOL_ML] = PROGRAM_ASSEMBLER};
    return invocation->tool == TOOL_OTHER ? program_named(invocation->name) : programs[invocation->tool];
}

/* lib.exe and dumpbin.exe only start link.exe. */
static bool runs_linker(const struct invocation *invocation) {
    return invocation->tool == TOOL_OTHER ? program_of(invocation) == PROGRAM_DUMPBIN : invocation->mode == MODE_LINK;
}

static struct strings compiler_arguments(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings arguments = compiler_flags(toolchain, invocation);
    if (invocation->tool == TOOL_CC)
        strings_add(&arguments, "/nologo");
    if (includes_wanted(invocation) && !gives(invocation, "showIncludes"))
        strings_add(&arguments, "/showIncludes");
    invocation_add_output(invocation, &arguments);
    struct strings for_link = invocation->mode == MODE_LINK ? linker_flags(toolchain, invocation) : (struct strings){0};
    if (for_link.count && !strings_contain(arguments, "/link"))
        strings_add(&arguments, "/link");
    strings_extend(&arguments, for_link);
    return arguments;
}

static struct strings arguments_for(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings arguments = {0};
    /* Tools tell their version when called bare, and link acts as another tool after a leading /lib or /dump. */
    const char *first = invocation->count ? text_lower(invocation->items[0].words.items[0]) : NULL;
    bool takes_more = first && !(*first && text_among(first + 1, "lib dump edit ? help"));
    if (takes_more && invocation_compiles(invocation))
        return compiler_arguments(toolchain, invocation);
    if (takes_more && invocation->tool == TOOL_LINK)
        arguments = linker_flags(toolchain, invocation);
    else if (takes_more)
        add_if_usable(&arguments, toolchain, program_of(invocation), "/Brepro");
    invocation_add_output(invocation, &arguments);
    return arguments;
}

static void plan_call(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    enum program program = program_of(invocation);
    struct strings argv = STRINGS(toolchain_tool(toolchain, program));
    if (runs_linker(invocation))
        toolchain_tool(toolchain, PROGRAM_LINKER);
    struct msvc_output *output = arena_allocate(sizeof *output);
    output->invocation = invocation;
    output->paths = msvc_paths_translate(invocation, plan);
    if (program == PROGRAM_COMPILER && includes_wanted(invocation))
        output->includes = includes_new(toolchain, invocation);
    if (invocation_compiles(invocation) && can_use(toolchain, PROGRAM_COMPILER, "/pathmap"))
        LIST_FOR_EACH(entry, output->paths)
            add_path_map(&argv, entry->alias, entry->original);
    strings_extend(&argv, arguments_for(toolchain, invocation));

    /* The assemblers read response files, but not in UTF-16. */
    enum response_style response = invocation->tool == TOOL_ML ? RESPONSE_WINDOWS : RESPONSE_MICROSOFT;
    struct step *step =
        plan_add(plan, argv, program == PROGRAM_UNDNAME || program == PROGRAM_RC ? RESPONSE_NONE : response);
    step->context = output;
    step->filter = msvc_output_filter;
    step->after = msvc_output_finish;
    /* Misread notes fail a compile that has already written its object. */
    if (output->includes && invocation->output)
        strings_add(&plan->outputs, invocation->output);
    msvc_host_step(toolchain, step, invocation->is_for_nvcc ? toolchain->local.include : msvc_host_includes(toolchain));
}

const struct planner msvc_planner = {DIALECT_CL, adjust, compiler_flags, plan_call};

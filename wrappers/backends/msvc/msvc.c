/* The back end that runs Microsoft's own tools. */
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/output.h"
#include "wrappers/backends/msvc/versions.h"
#include "wrappers/backends/planner.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

#include <string.h>

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    msvc_versions_adjust(invocation, toolchain->lock.msc_ver);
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
    struct strings arguments = msvc_flags_for_compiler(toolchain, invocation);
    if (invocation->tool == TOOL_CC)
        strings_add(&arguments, "/nologo");
    if (includes_wanted(invocation) && !msvc_flags_given(invocation, "showIncludes"))
        strings_add(&arguments, "/showIncludes");
    invocation_add_output(invocation, &arguments);
    struct strings for_link =
        invocation->mode == MODE_LINK ? msvc_flags_for_linker(toolchain, invocation) : (struct strings){0};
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
        arguments = msvc_flags_for_linker(toolchain, invocation);
    else if (takes_more)
        arguments = msvc_flags_for_program(toolchain, program_of(invocation));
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
    struct strings arguments = arguments_for(toolchain, invocation);
    if (invocation_compiles(invocation) && strings_contain(arguments, "/wd5049"))
        LIST_FOR_EACH(entry, output->paths)
            strings_add(&argv, text_format("/pathmap:%s=%s", entry->alias, entry->original));
    strings_extend(&argv, arguments);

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

const struct planner msvc_planner = {DIALECT_CL, adjust, msvc_flags_for_compiler, plan_call};

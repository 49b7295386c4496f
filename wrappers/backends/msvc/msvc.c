/* The back end that runs Microsoft's own tools. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/function_macros.h"
#include "wrappers/backends/msvc/assembler.h"
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/output.h"
#include "wrappers/backends/msvc/program_database.h"
#include "wrappers/backends/msvc/reports.h"
#include "wrappers/backends/msvc/versions.h"
#include "wrappers/backends/planner.h"
#include "wrappers/options/gnu_for_cl.h"

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_INPUT && invocation->tool == TOOL_CC && text_equal(argument->value, "-"))
            argument_refuse(argument, "cl cannot read a source from standard input; name a file");
    msvc_database_adjust(invocation);
    msvc_versions_adjust(invocation, toolchain->lock.msc_ver);
}

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    return msvc_flags_for_compiler(&(struct msvc_paths){.launcher = msvc_host_nvcc_launcher(toolchain)}, invocation);
}

static enum program program_of(const struct invocation *invocation) {
    static const enum program programs[] = {[TOOL_CL] = PROGRAM_COMPILER,
                                            [TOOL_CC] = PROGRAM_COMPILER,
                                            [TOOL_LINK] = PROGRAM_LINKER,
                                            [TOOL_LIB] = PROGRAM_ARCHIVER,
                                            [TOOL_ML] = PROGRAM_ASSEMBLER};
    enum program program =
        invocation->tool == TOOL_OTHER ? program_named(invocation->name) : programs[invocation->tool];
    if (program == PROGRAM_COUNT)
        fail("this back end has no %s", invocation->name);
    return program;
}

/* lib.exe and dumpbin.exe only start link.exe. */
static bool runs_linker(const struct invocation *invocation) {
    return invocation->tool == TOOL_OTHER ? program_of(invocation) == PROGRAM_DUMPBIN : invocation->mode == MODE_LINK;
}

static bool starts_with(const struct invocation *invocation, const char *options) {
    const char *first = invocation->count ? invocation->items[0].words.items[0] : "";
    return *first && text_among(text_lower(first + 1), options);
}

/* Tools tell their version when called bare, and link is another tool after a leading /edit. */
static bool takes_more_flags(const struct invocation *invocation) {
    return invocation->count && !starts_with(invocation, "edit ? help");
}

static enum launcher_view view_for(const struct toolchain *toolchain, const struct invocation *invocation) {
    if (msvc_flags_need_fixed_directory(toolchain, invocation))
        return VIEW_FIXED;
    bool records_paths = invocation_compiles(invocation) && !msvc_flags_map_paths(toolchain, invocation);
    return records_paths && !msvc_host_is_bazel(invocation) ? VIEW_REAL : VIEW_SHORT;
}

static struct strings leading_flags(struct msvc_output *output, struct plan *plan) {
    const struct invocation *invocation = output->invocation;
    const struct launcher *launcher = output->paths.launcher;
    if (invocation->tool == TOOL_LINK)
        return msvc_flags_for_linker(launcher, invocation);
    if (!invocation_compiles(invocation))
        return msvc_flags_for_program(launcher->toolchain, invocation, program_of(invocation));
    struct strings flags = msvc_flags_for_compiler(&output->paths, invocation);
    if (invocation->tool == TOOL_CC)
        strings_add(&flags, "/nologo");
    if (includes_wanted(invocation))
        output->notes = msvc_notes_request(launcher, invocation, plan, &flags);
    return flags;
}

static struct strings arguments_for(struct msvc_output *output, struct invocation *invocation, struct plan *plan) {
    struct strings arguments = {0};
    if (!takes_more_flags(invocation)) {
        invocation_add_output(invocation, &arguments);
        return arguments;
    }
    output->added = leading_flags(output, plan);
    strings_extend(&arguments, output->added);
    msvc_database_prepare(output->paths.launcher, invocation);
    invocation_add_output(invocation, &arguments);
    bool assembles_for_link = invocation->tool == TOOL_ML && !msvc_flags_given(invocation, "Bl");
    if (invocation->mode == MODE_LINK && (invocation_compiles(invocation) || assembles_for_link)) {
        struct strings for_link = msvc_flags_for_linker(output->paths.launcher, invocation);
        if (for_link.count && !strings_contain(arguments, "/link") && !strings_contain(arguments, "-link"))
            strings_add(&arguments, "/link");
        strings_extend(&arguments, for_link);
        strings_extend(&output->added, for_link);
    }
    return arguments;
}

static void lock_database(struct plan *plan, struct step *step) {
    (void)plan;
    const struct msvc_output *output = step->context;
    msvc_database_lock(output->paths.launcher->toolchain, msvc_database_path(output->invocation));
}

static bool asks_for_version(const struct invocation *invocation) {
    return invocation_compiles(invocation) && !invocation->inputs.count &&
           (invocation_find(invocation, DIALECT_GNU, "--version") || invocation_find(invocation, DIALECT_GNU, "-v"));
}

/* With no arguments, cl prints its version on standard error, and its usage on standard output. */
static const char *print_version(void *context, enum os_stream stream, const char *line) {
    (void)context;
    if (stream == OS_STDERR && *text_trim(line))
        print("%s\n", text_trim(line));
    return NULL;
}

static void plan_version(const struct toolchain *toolchain, struct plan *plan) {
    struct step *step = plan_add(plan, STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER)), RESPONSE_NONE);
    step->filter = print_version;
    step->environment = STRINGS("CL", "_CL_");
    msvc_host_step(launcher_for_tools(toolchain, VIEW_SHORT), step, toolchain->local.include);
}

static void plan_tool(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    enum program program = program_of(invocation);
    struct strings argv = STRINGS(toolchain_tool(toolchain, program));
    if (runs_linker(invocation))
        toolchain_tool(toolchain, PROGRAM_LINKER);
    if (invocation->tool == TOOL_ML)
        msvc_assembler_order(invocation);
    bool compiles = invocation_compiles(invocation);
    const char *macros = compiles ? function_macros_prepare(invocation, plan) : NULL;
    struct strings late =
        compiles ? translate_late_includes(invocation, toolchain->local.include) : (struct strings){0};
    struct msvc_output *output = arena_allocate(sizeof *output);
    output->invocation = invocation;
    output->stdout_is_data = msvc_reports_use_stdout(invocation);
    output->paths = msvc_paths_translate(toolchain, invocation, view_for(toolchain, invocation),
                                         msvc_flags_map_paths(toolchain, invocation));
    const struct launcher *launcher = output->paths.launcher;
    strings_extend(&argv, arguments_for(output, invocation, plan));
    if (macros && output->notes)
        includes_ignore(output->notes->includes, macros);

    /* The assemblers of older toolsets read no UTF-16. */
    enum response_style response = invocation->tool == TOOL_ML ? RESPONSE_WINDOWS : RESPONSE_MICROSOFT;
    struct step *step =
        plan_add(plan, argv, program == PROGRAM_UNDNAME || program == PROGRAM_RC ? RESPONSE_NONE : response);
    step->fixed = starts_with(invocation, "edit");
    if (!launcher->wine && !text_equal(launcher->directory, path_native(launcher->host_directory)))
        step->directory = launcher->directory;
    step->context = output;
    step->before = launcher->wine && msvc_database_path(invocation) ? lock_database : NULL;
    step->filter = msvc_output_filter;
    step->after = msvc_output_finish;
    /* A header that cannot be named fails a compile that has already written its object. */
    if (output->notes && invocation->output && invocation->mode == MODE_COMPILE)
        strings_add(&plan->outputs, invocation->output);
    struct strings includes = invocation->is_for_nvcc ? toolchain->local.include : msvc_host_includes(toolchain);
    includes = strings_from(includes.items, includes.count);
    strings_extend(&includes, late);
    msvc_host_step(launcher, step, includes);
}

static void plan_call(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    if (asks_for_version(invocation))
        plan_version(toolchain, plan);
    else
        plan_tool(toolchain, invocation, plan);
}

const struct planner msvc_planner = {DIALECT_CL, adjust, compiler_flags, plan_call};

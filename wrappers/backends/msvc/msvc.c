/* The back end that runs Microsoft's own tools. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/assembler.h"
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/function_macros.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/output.h"
#include "wrappers/backends/msvc/program_database.h"
#include "wrappers/backends/msvc/reports.h"
#include "wrappers/backends/msvc/verdict.h"
#include "wrappers/backends/planner.h"
#include "wrappers/backends/resource_text.h"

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

/* The assemblers apply an option only to the files after it, where gcc's -o may come last. */
static void add_in_order(struct arguments *arguments, const struct invocation *invocation) {
    for (int is_late = 0; is_late < 2; is_late++)
        LIST_FOR_EACH(argument, invocation->sent)
            if ((invocation->tool == TOOL_ML && argument->dialect != DIALECT_GNU) == is_late)
                LIST_ADD(arguments, *argument);
}

/* cl takes its linker's arguments last, after /link. */
static struct strings words_for(struct msvc_output *output, struct arguments arguments, struct plan *plan) {
    const struct invocation *invocation = output->invocation;
    bool compiles = invocation_compiles(invocation), takes_more = takes_more_flags(invocation);
    struct strings words = {0}, linker = {0};
    if (takes_more)
        output->added = leading_flags(output, plan);
    strings_extend(&words, output->added);
    LIST_FOR_EACH(argument, arguments)
        strings_extend(argument->for_linker ? &linker : &words, argument->words);
    bool assembles_for_link = invocation->tool == TOOL_ML && !msvc_flags_given(invocation, "Bl");
    if (takes_more && invocation->mode == MODE_LINK && (compiles || assembles_for_link)) {
        struct strings own = msvc_flags_for_linker(output->paths.launcher, invocation);
        strings_extend(&linker, own);
        strings_extend(&output->added, own);
    }
    if (linker.count && !invocation_find(invocation, DIALECT_ML, "link"))
        strings_add(&words, "/link");
    strings_extend(&words, linker);
    return words;
}

static struct strings include_folders(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings folders =
        strings_tail(invocation->is_for_nvcc ? toolchain->local.include : msvc_host_includes(toolchain), 0);
    LIST_FOR_EACH(argument, *invocation) /* see verdict.c */
        if (role_is_include(argument->role) && invocation_compiles(invocation) && !argument->for_linker &&
            verdict_on(invocation, argument)->action == ACTION_DROP)
            strings_add(&folders, argument->value);
    return folders;
}

static void lock_database(void *context) {
    const struct msvc_output *output = context;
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

static void plan_tool(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    enum program program = program_of(invocation);
    struct strings argv = STRINGS(toolchain_tool(toolchain, program));
    if (runs_linker(invocation))
        toolchain_tool(toolchain, PROGRAM_LINKER);
    struct arguments arguments = {0};
    const char *macros = function_macros_plan(invocation, plan, &arguments);
    add_in_order(&arguments, invocation);
    struct msvc_output *output = arena_allocate(sizeof *output);
    output->invocation = invocation;
    output->stdout_is_data = msvc_reports_use_stdout(invocation);
    output->paths = msvc_paths_translate(toolchain, arguments, view_for(toolchain, invocation),
                                         msvc_flags_map_paths(toolchain, invocation));
    const struct launcher *launcher = output->paths.launcher;
    msvc_database_spell(launcher, invocation, arguments);
    plan->spelled = arguments;
    strings_extend(&argv, words_for(output, arguments, plan));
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
    msvc_host_step(launcher, step, include_folders(toolchain, invocation));
}

/* rc lists no headers, so the C preprocessor does. */
static void plan_script_scan(const struct toolchain *toolchain, const struct invocation *invocation,
                             struct plan *plan) {
    struct strings words = STRINGS("/nologo", "/w", "/showIncludes", "/P", "/TC", "/DRC_INVOKED");
    strings_add(&words, text_concat("/Fi", path_join(plan_temporary(plan), "script.i")));
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_DEFINE || argument->role == ROLE_UNDEFINE || argument->role == ROLE_INCLUDE)
            strings_add(&words, text_format("/%s%s", text_upper(argument->option->spelling), argument->value));
    strings_add(&words, invocation->inputs.items[invocation->inputs.count - 1]);
    planner_call(toolchain, "cl", words, plan);
}

static void check_script(const struct invocation *invocation) {
    const struct argument *page = invocation_last(invocation, ROLE_CODE_PAGE);
    struct strings folders = {0};
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_INCLUDE)
            strings_add(&folders, argument->value);
    LIST_FOR_EACH(script, invocation->inputs)
        resource_text_read(*script, folders, page ? page->value : WESTERN_PAGE);
}

static void plan_call(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    if (text_equal(invocation->name, "rc"))
        check_script(invocation);
    if (invocation->tool == TOOL_OTHER && invocation->show_includes && invocation->inputs.count)
        plan_script_scan(toolchain, invocation, plan);
    if (asks_for_version(invocation))
        plan_version(toolchain, plan);
    else
        plan_tool(toolchain, invocation, plan);
}

const struct planner msvc_planner = {
    .dialect = DIALECT_CL, .verdict = msvc_verdict, .compiler_flags = compiler_flags, .plan = plan_call};

#include "wrappers/wrapper.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/cuda.h"
#include "wrappers/backends/cuda/host.h"
#include "wrappers/backends/exports.h"
#include "wrappers/backends/layering.h"
#include "wrappers/backends/planner.h"
#include "wrappers/backends/precompiled.h"
#include "wrappers/options/response.h"
#include "wrappers/options/rules.h"
#include "wrappers/options/run_together.h"
#include "wrappers/options/translate.h"
#include "wrappers/record/version.h"
#include "wrappers/verbatim.h"

static void apply_nvcc_rules(const struct toolchain *toolchain, struct plan *plan) {
    LIST_FOR_EACH(step, *plan)
        if (text_equal(wrapper_name_of(step->argv.items[step->fixed]), "nvcc"))
            step->argv = rules_apply_to_command(&toolchain->settings, "nvcc", step->argv, step->fixed + 1);
}

static struct invocation read_call(const struct toolchain *toolchain, const char *name, enum tool tool,
                                   struct strings words) {
    if (!text_equal(name, "undname")) /* a decorated name may start with @ */
        words = response_expand(tool, words, toolchain->settings.response_quoting);
    struct invocation invocation = invocation_parse(name, words);
    if (tool == TOOL_CL && host_is_called_by_nvcc(&invocation))
        return invocation_parse(name, run_together_host_flags(words));
    return invocation;
}

struct invocation *wrapper_plan(const struct toolchain *toolchain, const char *name, struct strings words,
                                struct plan *plan) {
    const struct backend *backend = toolchain->settings.backend;
    const struct planner *planner = planner_of(toolchain);
    /* link.exe becomes another tool by its first argument. */
    const char *personality = text_among(name, "link lld-link") && words.count ? text_lower(words.items[0]) : "";
    if (text_among(personality, "/lib -lib"))
        return wrapper_plan(toolchain, "lib", strings_tail(words, 1), plan);
    if (text_among(personality, "/dump -dump"))
        return wrapper_plan(toolchain, "dumpbin", strings_tail(words, 1), plan);
    enum tool tool = TOOL_OTHER;
    if (!text_among(personality, "/edit -edit")) /* which reads no LINK variable */
        invocation_tool_of(name, &tool);
    struct invocation *invocation = arena_allocate(sizeof *invocation);
    *invocation = read_call(toolchain, name, tool, words);
    precompiled_resolve(toolchain, invocation);
    layering_prepare(toolchain, invocation, plan);
    rules_apply(&toolchain->settings, invocation);
    if (toolchain->purpose == PURPOSE_VERBATIM)
        verbatim_keep_options(toolchain, invocation);
    exports_prepare(invocation, plan);
    translate_arguments(invocation, planner->dialect, backend->abi != ABI_LINUX);
    planner->adjust(toolchain, invocation);
    if (cuda_takes(invocation)) {
        cuda_plan(toolchain, planner, invocation, plan);
        apply_nvcc_rules(toolchain, plan);
    } else {
        planner->plan(toolchain, invocation, plan);
    }
    LIST_FOR_EACH(step, *plan)
        strings_extend(&step->environment, response_variables(tool));
    return invocation;
}

struct invocation *wrapper_plan_for_purpose(const struct toolchain *toolchain, const char *name, struct strings words,
                                            struct plan *plan) {
    return (toolchain->purpose == PURPOSE_VERBATIM ? verbatim_plan : wrapper_plan)(toolchain, name, words, plan);
}

const char *wrapper_name_of(const char *program) {
    const char *name = text_lower(path_name(program));
    return text_ends(name, ".exe") ? path_with_suffix(name, "") : name;
}

/* Through BAZEL_VC the wrapper's files are no inputs of the action, so only this variable keys Bazel's caches. The
 * generated toolchain declares them, and says so. */
static void check_id(const struct toolchain *toolchain) {
    const char *id = os_variable("VCWRAP_ID");
    if (id && !os_variable("VCWRAP_DECLARED") && !text_equal(id, toolchain_id(toolchain)))
        fail("VCWRAP_ID is stale: the lock or the settings of %s have changed; run `%s`, and import its vcwrap.bazelrc",
             path_native(toolchain->directory), toolchain_init_command(toolchain));
}

/* Bazel runs link with no arguments, wants a failure with text on standard output, and looks there for this option. */
static _Noreturn void answer_link_probe(void) {
    print("vcwrap " VCWRAP_VERSION " as link\n\n usage: LINK [options] [files] [@commandfile]\n\n"
          "      /DEBUG[:{FASTLINK|FULL|NONE}]\n");
    os_exit(1100);
}

static bool has_microsofts_link(void) {
    struct toolchain toolchain;
    const char *directory = toolchain_directory_of(os_executable());
    return directory && !toolchain_try_open(directory, &toolchain) &&
           toolchain.settings.backend->vendor == VENDOR_MICROSOFT;
}

void wrapper_run(const char *name, struct strings words) {
    if (!words.count && text_equal(name, "link") && !has_microsofts_link())
        answer_link_probe();
    struct toolchain toolchain = toolchain_open_around(os_executable());
    check_id(&toolchain);
    struct plan plan = {0};
    const struct invocation *invocation = wrapper_plan_for_purpose(&toolchain, name, words, &plan);
    translate_check_refusals(invocation);
    LIST_FOR_EACH(argument, *invocation)
        if (argument->warns)
            warn("ignoring %s: %s", strings_join(argument->words, " "), argument->reason);
    plan_run(&plan);
}

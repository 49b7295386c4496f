#include "wrappers/wrapper.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/cuda.h"
#include "wrappers/backends/cuda/respelling.h"
#include "wrappers/backends/exports.h"
#include "wrappers/backends/planner.h"
#include "wrappers/callers.h"
#include "wrappers/options/response.h"
#include "wrappers/record/locked.h"
#include "wrappers/record/version.h"
#include "wrappers/run/includes.h"

const struct invocation *wrapper_plan(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan) {
    /* rustc starts so. lld reads it only as the very first argument. */
    if (text_equal(name, "lld-link") && words.count > 1 && text_equal(words.items[0], "-flavor"))
        words = strings_tail(words, 2);
    /* link.exe becomes another tool by its first argument. */
    const char *personality = text_among(name, "link lld-link") && words.count ? text_lower(words.items[0]) : "";
    if (text_among(personality, "/lib -lib /dump -dump"))
        return wrapper_plan(toolchain, personality[1] == 'l' ? "lib" : "dumpbin", strings_tail(words, 1), plan);
    enum tool tool = TOOL_OTHER;
    if (!text_among(personality, "/edit -edit")) /* which reads no LINK variable */
        invocation_tool_of(name, &tool);
    bool is_gnu = policy_is_driver(toolchain, name) || text_among(name, "windres ranlib dlltool");
    if (!text_equal(name, "undname")) /* a decorated name may start with @ */
        words = response_expand(tool, words, is_gnu ? "gnu" : toolchain->settings.response_quoting);
    if (tool == TOOL_NVCC)
        words = cuda_expand_options_files(toolchain, words);
    if (tool == TOOL_NVCC && toolchain->settings.backend->cuda == CUDA_BY_CLANG)
        return wrapper_plan(toolchain, "cl", respelling_for_clang(words), plan);

    const struct invocation *invocation = planner_read(toolchain, name, words, plan);
    invocation = (cuda_takes(toolchain, invocation) ? cuda_plan : planner_plan)(toolchain, invocation, plan);
    LIST_FOR_EACH(step, *plan)
        strings_extend(&step->environment, response_variables(tool));
    return invocation;
}

const char *wrapper_name_of(const char *program) {
    const char *name = text_lower(path_name(program));
    return text_ends(name, ".exe") ? path_with_suffix(name, "") : name;
}

/* lib too takes a library that is not beside it from the system's folders. */
static bool reads_libraries(const struct invocation *invocation) {
    LIST_FOR_EACH(input, invocation->inputs)
        if (invocation->tool == TOOL_LIB && !file_exists(*input))
            return true;
    bool may_link = invocation_compiles(invocation) || invocation->tool == TOOL_NVCC || invocation->tool == TOOL_ML;
    return invocation->tool == TOOL_LINK || (may_link && invocation->mode == MODE_LINK && invocation->inputs.count);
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
    if (text_equal(name, EXPORTS_LISTER))
        os_exit(exports_lister_main(words));
    if (!words.count && text_equal(name, "link") && !has_microsofts_link())
        answer_link_probe();
    struct toolchain toolchain = toolchain_open_around(os_executable());
    words = callers_check_id(&toolchain, words);
    respelling_serve_sccache(&toolchain, &name, &words);
    struct plan plan = {0};
    const struct invocation *invocation = wrapper_plan(&toolchain, name, words, &plan);
    verdict_check_refusals(invocation);
    LIST_FOR_EACH(argument, *invocation)
        if (verdict_on(invocation, argument)->warns)
            warn("ignoring %s: %s", strings_join(argument->words, " "), verdict_on(invocation, argument)->reason);
    if (reads_libraries(invocation))
        locked_check_libraries(&toolchain);
    includes_after_passed(&toolchain, invocation, &plan);
    callers_sign_preprocessed(&toolchain, invocation, &plan);
    plan_run(&plan);
}

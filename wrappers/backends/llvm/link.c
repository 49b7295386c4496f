/* The link that a call of the compiler implies. */
#include "wrappers/backends/llvm/llvm.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/options/outputs.h"

/* What cl's own options mean for the link that it starts. */
static struct strings implied_words(const struct invocation *invocation) {
    bool dll = invocation_find(invocation, DIALECT_CL, "LD") || invocation_find(invocation, DIALECT_CL, "LDd");
    const char *output = outputs_of_link(invocation, dll ? ".dll" : ".exe");
    struct strings words = invocation->tool == TOOL_CC ? STRINGS("-o", output) : STRINGS(text_concat("/OUT:", output));
    if (dll)
        strings_add(&words, "/DLL");
    if (invocation->debugs)
        strings_add(&words, "/DEBUG");
    const struct argument *runtime = invocation_last(invocation, ROLE_RUNTIME);
    if (runtime && text_after(runtime->option->spelling, "MD"))
        strings_add(&words,
                    text_ends(runtime->option->spelling, "d") ? "/DEFAULTLIB:msvcrtd.lib" : "/DEFAULTLIB:msvcrt.lib");
    const char *stack = outputs_value_of(invocation, "F"), *map = outputs_value_of(invocation, "Fm");
    if (stack)
        strings_add(&words, text_concat("/STACK:", stack));
    if (map)
        strings_add(&words, *map ? text_concat("/MAP:", outputs_name(map, output, ".map")) : "/MAP");
    return words;
}

static const char *link_wrapper(const struct toolchain *toolchain) {
    const char *folder = toolchain->purpose == PURPOSE_HOST_TOOLS ? path_parent(os_executable())
                                                                  : path_join(toolchain->directory, "bin");
    return path_join(folder, "link" OS_PROGRAM_SUFFIX);
}

void llvm_plan_implied_link(const struct toolchain *toolchain, const struct invocation *invocation,
                            struct strings inputs, struct plan *plan) {
    struct strings words = implied_words(invocation);
    LIST_FOR_EACH(input, inputs) {
        bool is_definition = text_ends_any_case(*input, ".def") && strings_contain(invocation->inputs, *input);
        strings_add(&words, is_definition ? text_concat("/DEF:", *input) : *input);
    }
    if (plan->count) {
        struct strings argv = STRINGS(link_wrapper(toolchain));
        strings_extend(&argv, words);
        plan_add(plan, argv, RESPONSE_MICROSOFT);
        return;
    }
    struct toolchain own = *toolchain; /* as that wrapper would open it */
    own.purpose = policy_translates(toolchain) ? own.purpose : PURPOSE_BUILD;
    const struct invocation *link = planner_call(&own, "link", words, plan);
    if (!plan->rehearsal)
        verdict_check_refusals(link);
}

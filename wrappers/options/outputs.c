#include "wrappers/options/outputs.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

const char *outputs_name(const char *given, const char *source, const char *suffix) {
    const char *usual = path_with_suffix(path_name(source), suffix);
    if (!given || !*given)
        return usual;
    char last = given[strlen(given) - 1];
    if (last == '/' || last == '\\')
        return path_join(text_copy(given, strlen(given) - 1), usual);
    return *path_suffix(given) || os_stat(given).kind == OS_OTHER ? given : text_concat(given, suffix);
}

const char *outputs_value_of(const struct invocation *invocation, const char *spelling) {
    const struct argument *joined = invocation_find(invocation, DIALECT_CL, spelling);
    const struct argument *found =
        joined ? joined : invocation_find(invocation, DIALECT_CL, text_concat(spelling, ":"));
    return found ? found->value : NULL;
}

static const char *gnu_output(const struct invocation *invocation) {
    const struct argument *output = invocation_last(invocation, ROLE_OUTPUT);
    return output && output->dialect == DIALECT_GNU ? output->value : NULL;
}

const char *outputs_object(const struct invocation *invocation, const char *source) {
    const char *named = gnu_output(invocation);
    return named ? named : outputs_name(invocation->output, source, invocation->tool == TOOL_CC ? ".o" : ".obj");
}

const char *outputs_of_compile(const struct invocation *invocation, const char *source) {
    const char *named = gnu_output(invocation);
    switch (invocation->mode) {
    case MODE_SYNTAX:
        return NULL;
    case MODE_PREPROCESS:
        return !named && invocation_find(invocation, DIALECT_CL, "P")
                   ? outputs_name(outputs_value_of(invocation, "Fi"), source, ".i")
                   : named;
    case MODE_ASSEMBLY:
        return named ? named : outputs_name(NULL, source, ".s");
    case MODE_LINK:
        return outputs_name(named ? NULL : invocation->output, source, ".obj");
    default:
        return outputs_object(invocation, source);
    }
}

const char *outputs_of_link(const struct invocation *invocation, const char *suffix) {
    const char *named = gnu_output(invocation), *given = outputs_value_of(invocation, "Fe");
    if (invocation->tool == TOOL_CC && (named || !given))
        return named ? named : "a.exe";
    return outputs_name(named ? named : given, invocation->inputs.items[0], suffix);
}

#include "wrappers/backends/msvc/function_macros.h"

#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

static const char *name_of(const char *definition) {
    return text_copy(definition, strcspn(definition, "(="));
}

static bool is_macro(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU && (argument->role == ROLE_DEFINE || argument->role == ROLE_UNDEFINE);
}

/* Once a name has had parameters, all that follows on it must keep its order. */
bool function_macros_take(const struct invocation *invocation, const struct argument *argument) {
    if (!invocation->function_macro || !invocation_compiles(invocation) || invocation->is_cuda || !is_macro(argument))
        return false;
    const char *start = text_concat(name_of(argument->value), "(");
    for (const struct argument *earlier = invocation->function_macro; earlier <= argument; earlier++)
        if (is_macro(earlier) && text_after(earlier->value, start))
            return true;
    return false;
}

const char *function_macros_plan(const struct invocation *invocation, struct plan *plan, struct arguments *arguments) {
    struct buffer text = {0};
    LIST_FOR_EACH(argument, *invocation) {
        if (!function_macros_take(invocation, argument))
            continue;
        const char *equals = strchr(argument->value, '=');
        buffer_format(&text, "#undef %s\n", name_of(argument->value));
        if (argument->role == ROLE_DEFINE)
            buffer_format(&text, "#define %.*s %s\n", (int)strcspn(argument->value, "="), argument->value,
                          equals ? equals + 1 : "1");
    }
    if (!text.size)
        return NULL;
    /* Debug information records the path, so it lies beside the output where there is one. */
    bool is_beside = invocation->output && os_stat(invocation->output).kind <= OS_FILE;
    const char *folder = is_beside ? path_absolute(text_concat(invocation->output, ".macros")) : plan_temporary(plan);
    if (is_beside)
        plan_add_file(plan, (struct plan_file){.path = folder});
    const char *path = path_join(folder, "macros.h");
    plan_add_file(plan, (struct plan_file){.path = path, .text = buffer_text(&text)});
    LIST_ADD(arguments, (struct argument){.words = STRINGS(text_concat("/FI", path)),
                                          .value = path,
                                          .role = ROLE_FORCED_INCLUDE,
                                          .reason = "cl ignores a /D with parameters",
                                          .origin = (size_t)(invocation->function_macro - invocation->items)});
    return folder;
}

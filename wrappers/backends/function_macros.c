#include "wrappers/backends/function_macros.h"

#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

static const char *name_of(const char *definition) {
    return text_copy(definition, strcspn(definition, "(="));
}

const char *function_macros_prepare(struct invocation *invocation, struct plan *plan) {
    struct buffer text = {0};
    struct string_set moved = {0};
    struct argument *first = NULL;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->dialect != DIALECT_GNU || (argument->role != ROLE_DEFINE && argument->role != ROLE_UNDEFINE))
            continue;
        const char *name = name_of(argument->value), *equals = strchr(argument->value, '=');
        if (argument->value[strlen(name)] != '(' && !string_set_has(&moved, name))
            continue;
        string_set_add(&moved, name);
        buffer_format(&text, "#undef %s\n", name);
        if (argument->role == ROLE_DEFINE)
            buffer_format(&text, "#define %.*s %s\n", (int)strcspn(argument->value, "="), argument->value,
                          equals ? equals + 1 : "1");
        argument_drop(argument, "cl gets it in a header");
        first = first ? first : argument;
    }
    if (!first)
        return NULL;
    /* Debug information records the path, so it lies beside the output where there is one. */
    bool is_beside = invocation->output && os_stat(invocation->output).kind <= OS_FILE;
    const char *folder = is_beside ? path_absolute(text_concat(invocation->output, ".macros")) : plan_temporary(plan);
    if (is_beside)
        plan_add_file(plan, (struct plan_file){.path = folder});
    struct argument header = *first;
    header.role = ROLE_FORCED_INCLUDE;
    header.value = path_join(folder, "macros.h");
    plan_add_file(plan, (struct plan_file){.path = header.value, .text = buffer_text(&text)});
    argument_translate(&header, STRINGS(text_concat("/FI", header.value)), "cl ignores a /D with parameters");
    memmove(invocation->items + 1, invocation->items, (size_t)(first - invocation->items) * sizeof *first);
    invocation->items[0] = header;
    return folder;
}

#include "wrappers/backends/time_macros.h"

#include "support/base/text.h"

static bool is_defined(const struct invocation *invocation, const char *macro) {
    LIST_FOR_EACH(argument, *invocation) {
        const char *rest = argument->role == ROLE_DEFINE ? text_after(argument->value, macro) : NULL;
        if (rest && (!*rest || *rest == '='))
            return true;
    }
    return false;
}

struct strings time_macros_for(const struct invocation *invocation) {
    /* Real dates, for programs that parse them. */
    static const char *const macros[][2] = {{"__DATE__", "-D__DATE__=\"Jan  1 1970\""},
                                            {"__TIME__", "-D__TIME__=\"00:00:00\""},
                                            {"__TIMESTAMP__", "-D__TIMESTAMP__=\"Thu Jan  1 00:00:00 1970\""}};
    struct strings flags = {0};
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (!is_defined(invocation, macros[i][0]))
            strings_add(&flags, macros[i][1]);
    return flags;
}

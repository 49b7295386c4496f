#include "support/formats/macros.h"

#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *text) {
    return text ? text + strspn(text, " \t") : "";
}

/* Like macros_word(), and moves `*at` past that definition's line. */
static const char *next_word(const char **at, const char *name) {
    while (*at && (*at = strchr(*at, '#'))) {
        const char *rest = text_after(skip_blanks(text_after(skip_blanks(++*at), "define")), name);
        if (!rest || skip_blanks(rest) == rest)
            continue;
        *at = rest + strcspn(rest, "\r\n");
        const char *value = skip_blanks(text_copy(rest, (size_t)(*at - rest)));
        if (text_after(value, "/*") && strstr(value, "*/")) /* as in the SDK's ntverp.h */
            value = strstr(value, "*/") + strlen("*/");
        value += strspn(value, " \t(\"");
        return text_copy(value, strcspn(value, " \t)\""));
    }
    return NULL;
}

const char *macros_word(const char *header, const char *name) {
    return next_word(&header, name);
}

long macros_number(const char *header, const char *name) {
    for (const char *word; (word = next_word(&header, name));) {
        size_t digits = strspn(word, "0123456789");
        if (digits && digits < 10)
            return strtol(word, NULL, 10);
    }
    return -1;
}

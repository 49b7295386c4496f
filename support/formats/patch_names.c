#include "support/formats/patch_names.h"

#include "support/base/buffer.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

/* git and diff quote an unusual name as C does. */
static const char *unquote(const char *text) {
    struct buffer name = {0};
    for (const char *at = text + 1; *at && *at != '"'; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            buffer_add_char(&name, (char)strtol(text_copy(at + 1, 3), NULL, 8));
            at += 3;
        } else {
            at += *at == '\\' && (at[1] == '\\' || at[1] == '"');
            buffer_add_char(&name, *at);
        }
    }
    return buffer_text(&name);
}

/* A date may follow, after a tab or, once pasted, after spaces. */
const char *patch_name(const char *text) {
    size_t size = strcspn(text, "\t");
    for (size_t i = 0; !text[size] && i < size; i++)
        if (text[i] == ' ' && (text[i + 1] == ' ' || (strspn(text + i + 1, "0123456789") == 4 && text[i + 5] == '-')))
            size = i;
    const char *name = text_replace(*text == '"' ? unquote(text) : text_trim(text_copy(text, size)), "\\", "/");
    return text_equal(name, "/dev/null") || text_equal_any_case(name, "nul") ? NULL : name;
}

/* diff -N gives the start of 1970 in the local time zone. */
bool patch_name_is_absent(const char *text) {
    static const char *const labels[] = {"*1970-01-01 *", "*1969-12-31 *",   "*:00 1970*",
                                         "*:00 1969*",    "*(nonexistent)*", "*(revision 0)*"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_matches(text, labels[i]))
            return true;
    return !patch_name(text);
}

/* A name with a space has no quotes there. */
void patch_git_names(const char *text, const char **old_name, const char **new_name) {
    text = text_trim(text);
    size_t middle = strlen(text) / 2;
    if (text[middle] != ' ')
        return;
    *old_name = patch_name(text_copy(text, middle));
    *new_name = patch_name(text + middle + 1);
}

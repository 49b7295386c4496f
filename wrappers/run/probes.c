#include "wrappers/run/probes.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

enum { HEADER_LIMIT = 64 * MEBIBYTE };

static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./\\";

/* A macro can hand a name on, or put the quotes around it, so any that stands alone in brackets or quotes counts. */
static void add_names_in(const char *line, struct strings *names) {
    for (const char *open = line; (open = strpbrk(open, "<\"(")); open++) {
        size_t size = strspn(open + 1, name_letters);
        const char *name = text_copy(open + 1, size);
        bool is_file = *open != '(' || text_after(path_suffix(name), ".h");
        if (size && is_file && open[size + 1] == (*open == '<' ? '>' : *open == '(' ? ')' : '"'))
            strings_add_new(names, text_replace(name, "\\", "/"));
    }
}

static bool is_absent(const struct invocation *invocation, const char *name) {
    LIST_FOR_EACH(argument, *invocation)
        if (role_is_include(argument->role) && file_exists(path_join(argument->value, name)))
            return false;
    return true;
}

struct strings probes_absent(const struct invocation *invocation, const char *header, bool is_system) {
    const char *text = file_try_text(header, HEADER_LIMIT);
    struct strings names = {0}, absent = {0};
    if (!text || (is_system && !strstr(text, "__has_include")))
        return absent;
    struct strings lines = text_lines(text_replace(text_replace(text, "\\\r\n", " "), "\\\n", " "));
    LIST_FOR_EACH(line, lines) {
        const char *directive = text_after(*line + strspn(*line, " \t"), "#");
        if (directive && !text_after(text_trim(directive), "include") &&
            (!is_system || strstr(directive, "__has_include")))
            add_names_in(directive, &names);
    }
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_DEFINE && !is_system)
            add_names_in(argument->value, &names);
    LIST_FOR_EACH(name, names) {
        const char *beside = path_normalize(path_join(path_parent(header), *name));
        if (is_absent(invocation, *name))
            strings_add(&absent, *name);
        if (!is_system && !file_exists(beside))
            strings_add(&absent, beside);
    }
    return absent;
}

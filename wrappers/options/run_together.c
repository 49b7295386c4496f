#include "wrappers/options/run_together.h"

#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/option.h"

#include <string.h>

static bool exists(const char *path) {
    return os_stat(path).kind != OS_MISSING || os_stat(text_replace(path, "\\", "/")).kind != OS_MISSING;
}

static bool is_option(const char *word) {
    return *word == '/' || *word == '-';
}

/* A library may also be one that link looks for. */
static bool is_link_input(const char *word) {
    return exists(word) || (text_ends_any_case(word, ".lib") && word == path_name(word));
}

static bool are_separate(struct strings pieces) {
    const struct option *first = option_find(&link_options, pieces.items[0], NULL).option;
    bool names_output = first && (first->role == ROLE_OUTPUT || first->role == ROLE_PATH);
    LIST_FOR_EACH(piece, pieces) {
        bool is_known = option_find(&link_options, *piece, NULL).option != NULL;
        if (!is_known && (names_output ? !exists(*piece) : !is_option(*piece) && !is_link_input(*piece)))
            return false;
    }
    return true;
}

struct strings run_together_link_line(const char *line) {
    if (!strpbrk(line, " \t\""))
        return STRINGS(line);
    struct option_match whole = option_find(&link_options, line, NULL);
    if (exists(whole.option && whole.value ? whole.value : line))
        return STRINGS(line);
    struct strings pieces = quoting_split(QUOTING_LINKER, line);
    return pieces.count < 2 || strchr(line, '"') || are_separate(pieces) ? pieces : STRINGS(text_trim(line));
}

/* A macro's text or a path may have spaces too, but then most of its pieces are no options of cl. */
static bool is_list_of_options(struct strings pieces) {
    size_t known = 0;
    LIST_FOR_EACH(piece, pieces)
        known += option_find(&cl_options, *piece, "").option != NULL;
    return pieces.count && is_option(pieces.items[0]) && known * 2 > pieces.count;
}

struct strings run_together_host_flags(struct strings words) {
    struct strings separate = {0};
    LIST_FOR_EACH(word, words) {
        struct strings pieces = strchr(*word, ' ') ? quoting_split(QUOTING_WINDOWS, *word) : (struct strings){0};
        strings_extend(&separate, is_list_of_options(pieces) ? pieces : STRINGS(*word));
    }
    return separate;
}

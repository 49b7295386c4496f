#include "toolchains/find/places.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

static int highest_version_first(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = text_compare_versions(second + strcspn(second, "0123456789"), first + strcspn(first, "0123456789"));
    return order ? order : strcmp(first, second);
}

struct strings places_matching(struct strings names, const char *pattern) {
    struct strings matching = {0};
    LIST_FOR_EACH(name, names)
        if (text_matches(*name, pattern))
            strings_add(&matching, *name);
    LIST_SORT(matching, highest_version_first);
    return matching;
}

static void expand(const char *path, struct strings parts, size_t index, struct strings *matches) {
    if (index == parts.count) {
        if (os_stat(path).kind != OS_MISSING)
            strings_add(matches, path_normalize(path));
        return;
    }
    const char *part = parts.items[index];
    if (!strchr(part, '*')) {
        expand(path_join(path, part), parts, index + 1, matches);
        return;
    }
    struct strings matching = places_matching(os_list(path), part);
    LIST_FOR_EACH(name, matching)
        expand(path_join(path, *name), parts, index + 1, matches);
}

struct strings places_all(const char *root, const char *patterns) {
    struct strings matches = {0}, each = text_split(patterns, "|");
    LIST_FOR_EACH(pattern, each)
        expand(root, text_split(*pattern, "/"), 0, &matches);
    return matches;
}

const char *places_first(const char *root, const char *patterns) {
    struct strings matches = places_all(root, patterns);
    return matches.count ? matches.items[0] : NULL;
}

struct strings places_holding(const char *root, const char *patterns, const char *contents) {
    struct strings candidates = places_all(root, patterns), folders = {0};
    struct string_set seen = {0};
    LIST_FOR_EACH(folder, candidates) {
        const char *real = os_real_path(*folder);
        if (real && places_first(*folder, contents) && string_set_add(&seen, real))
            strings_add(&folders, *folder);
    }
    return folders;
}

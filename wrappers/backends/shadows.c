#include "wrappers/backends/shadows.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

/* All in lower case. */
struct index {
    const struct header_search *search;
    struct string_set headers, probed;
    struct string_set names;        /* by which the headers can be included, and the folders on their way */
    struct string_set system_names; /* the entries of the system's folders */
};

static const char *place_of(const char *folder, const char *name) {
    return text_lower(path_normalize(path_join(folder, name)));
}

static void add_name(struct index *index, const char *name) {
    while (name && !text_equal(name, ".") && string_set_add(&index->names, name))
        name = path_parent(name);
}

static struct index index_of(const struct header_search *search) {
    struct index index = {.search = search};
    LIST_FOR_EACH(header, search->headers) {
        const char *path = place_of(".", *header);
        string_set_add(&index.headers, path);
        LIST_FOR_EACH(folder, search->folders)
            add_name(&index, text_equal(*folder, ".") ? path : path_inside(path, text_lower(*folder)));
    }
    LIST_FOR_EACH(name, search->probed) {
        string_set_add(&index.probed, place_of(".", *name));
        add_name(&index, place_of(".", *name));
    }
    return index;
}

static void index_system(struct index *index) {
    LIST_FOR_EACH(folder, index->search->system_folders) {
        struct strings names = directory_list(*folder);
        LIST_FOR_EACH(name, names)
            string_set_add(&index->system_names, text_lower(*name));
    }
}

/* Which of the system's headers were read is not known, so each counts. */
static bool is_in_system(const struct index *index, const char *name) {
    bool found = false;
    if (string_set_has(&index->system_names, text_lower(text_split(name, "/").items[0])))
        LIST_FOR_EACH(folder, index->search->system_folders)
            found = found || file_find_any_case(*folder, name);
    return found;
}

static bool names_another_header(const struct index *index, const char *folder, const char *name) {
    bool found = false;
    LIST_FOR_EACH(other, index->search->folders)
        found |= string_set_has(&index->headers, place_of(*other, name)) &&
                 !text_equal(place_of(*other, name), place_of(folder, name));
    return found;
}

enum sought { PROBED_HEADER, USERS_HEADER, ANY_HEADER };

static const char *shadow_in(const struct index *index, const char *folder, enum sought sought) {
    struct strings pending = directory_list(folder);
    for (size_t i = 0; i < pending.count; i++) {
        const char *name = pending.items[i], *path = path_join(folder, name);
        bool is_system = sought == ANY_HEADER && is_in_system(index, name);
        if (!is_system && !string_set_has(&index->names, text_lower(name)))
            continue;
        if (directory_exists(path)) {
            struct strings entries = directory_list(path);
            LIST_FOR_EACH(entry, entries)
                strings_add(&pending, path_join(name, *entry));
        } else if (is_system || string_set_has(&index->probed, text_lower(name)) ||
                   (sought != PROBED_HEADER && names_another_header(index, folder, name))) {
            return path;
        }
    }
    return NULL;
}

const char *shadows_find(const struct header_search *earlier, struct strings folders, const char *source_folder) {
    struct strings shared = {0}, added = {0};
    LIST_FOR_EACH(folder, folders)
        strings_add_new(strings_contain(earlier->folders, *folder) ? &shared : &added, *folder);
    bool is_reordered = !text_equal(strings_join(shared, "\n"), strings_join(earlier->folders, "\n"));
    struct index index = index_of(earlier);
    if (added.count)
        index_system(&index);

    /* cl looks for a quoted name beside each file that led to it. */
    const char *shadow = strings_contain(shared, source_folder) ? NULL : shadow_in(&index, source_folder, USERS_HEADER);
    LIST_FOR_EACH(folder, added)
        shadow = shadow ? shadow : shadow_in(&index, *folder, ANY_HEADER);
    /* In a sandbox, the same folder holds more for a target with more dependencies. */
    LIST_FOR_EACH(folder, shared)
        shadow = shadow ? shadow : shadow_in(&index, *folder, is_reordered ? USERS_HEADER : PROBED_HEADER);
    return shadow || strings_contain(folders, ".") ? shadow : shadow_in(&index, ".", PROBED_HEADER);
}

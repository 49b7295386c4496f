#include "wrappers/options/library_files.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

struct library_entry {
    const char *folded, *name;
    size_t folder;
};

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const struct library_entry *)a)->folded, ((const struct library_entry *)b)->folded);
}

static void list(struct library_folders *folders) {
    for (size_t i = 0; i < folders->paths.count; i++) {
        struct strings names = os_list(*folders->paths.items[i] ? folders->paths.items[i] : ".");
        LIST_FOR_EACH(name, names)
            LIST_ADD(folders, (struct library_entry){encoding_fold(*name), *name, i});
    }
    LIST_SORT(*folders, compare_entries);
    folders->is_listed = true;
}

/* The first folder counts; in it the very letters, and then the first of the spellings. */
static const char *find(struct library_folders *folders, struct strings spellings) {
    if (!folders->is_listed)
        list(folders);
    const char *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (size_t i = 0; i < spellings.count && folders->count; i++) {
        struct library_entry key = {.folded = encoding_fold(spellings.items[i])},
                             *end = folders->items + folders->count;
        struct library_entry *entry = bsearch(&key, folders->items, folders->count, sizeof key, compare_entries);
        while (entry && entry > folders->items && !compare_entries(entry - 1, &key))
            entry--;
        for (; entry && entry < end && !compare_entries(entry, &key); entry++) {
            size_t rank = (entry->folder * 2 + !text_equal(entry->name, spellings.items[i])) * spellings.count + i;
            const char *path = path_join(folders->paths.items[entry->folder], entry->name);
            if (rank < best_rank && file_exists(path)) {
                best = path;
                best_rank = rank;
            }
        }
    }
    return best;
}

const char *library_file_in(struct library_folders *folders, const char *name) {
    const char *stem = path_with_suffix(name, "");
    return find(folders, STRINGS(name, text_format("lib%s.a", stem), text_format("lib%s.dll.a", stem),
                                 text_concat("lib", name), text_concat(stem, ".a")));
}

const char *library_file_named(struct library_folders *folders, const char *name) {
    return find(folders, STRINGS(name));
}

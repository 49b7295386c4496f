#include "support/os/cleanup.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

/* Not in the arena, and never unlinked: a handler may walk the list at any moment. A free entry is used again. */
struct doomed {
    char *_Atomic path;
    struct doomed *next;
};

static struct doomed *_Atomic doomed_paths;

void os_remove_at_exit(const char *path) {
    struct doomed *entry = doomed_paths;
    while (entry && entry->path)
        entry = entry->next;
    if (!entry) {
        cleanup_watch_interruptions();
        entry = calloc(1, sizeof *entry);
        if (!entry)
            fail_out_of_memory();
        entry->next = doomed_paths;
        doomed_paths = entry;
    }
    entry->path = strdup(path);
}

void os_keep_at_exit(const char *path) {
    for (struct doomed *entry = doomed_paths; entry; entry = entry->next) {
        char *held = entry->path;
        if (text_equal(held, path)) {
            entry->path = NULL;
            free(held);
        }
    }
}

void cleanup_run(void) {
    for (struct doomed *entry = doomed_paths; entry; entry = entry->next) {
        const char *path = entry->path;
        if (path)
            os_remove(path);
    }
}

void os_exit(int status) {
    cleanup_run();
    exit(status);
}

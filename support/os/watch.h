/* Has a judge see the file operations of some processes before the system carries them out. Only Wine needs that, so
 * there is no watch on Windows. */
#pragma once
#include <stdbool.h>

enum os_access {
    OS_READS,  /* opens a name for reading */
    OS_WRITES, /* opens it for writing, or creates it */
    OS_ALTERS, /* removes it, or changes the attributes of an open file, whose name is then the real one */
    OS_MOVES,  /* gives it another name */
};

/* Returns the path to use, which is `path` unless the operation is to affect another file. `path` is absolute, and if
 * the process gave a relative one, `directory` is the real path that it starts with; otherwise that is NULL.
 * The judge runs in a process of its own, and what it allocates lasts for the one call. */
typedef const char *os_watch_judge(const void *context, enum os_access access, const char *path, const char *directory);

/* NULL if this system offers no watch. The judge is a child of this process, and ends when nothing is left to watch. */
struct os_watch *os_watch_start(os_watch_judge *judge, const void *context);

/* For a new child, before it runs its program: from now on, it and its descendants are watched. Without `names`, that
 * covers only the attributes of open files, which costs them nothing. With it, only this one process may use names.
 * Takes NULL, and returns false on failure. */
bool os_watch_enter(const struct os_watch *watch, bool names);

/* No more children will enter. Takes NULL. */
void os_watch_close(struct os_watch *watch);

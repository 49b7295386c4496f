#include "support/os/watch.h"

#include <stddef.h>

struct os_watch *os_watch_start(os_watch_judge *judge, const void *context) {
    (void)judge, (void)context;
    return NULL;
}

bool os_watch_enter(const struct os_watch *watch, bool names) {
    (void)watch, (void)names;
    return true;
}

void os_watch_close(struct os_watch *watch) {
    (void)watch;
}

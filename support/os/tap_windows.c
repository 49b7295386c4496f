#include "support/os/tap.h"

struct os_tap *os_tap_start(os_tap_filter *filter, void *context, bool terminal_too) {
    (void)filter, (void)context, (void)terminal_too;
    return NULL;
}

void os_tap_finish(struct os_tap *tap) {
    (void)tap;
}

/* Filters what children write to standard error. Where both output streams go to one place they share the tap, which
 * keeps their order. On Windows nothing is tapped. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Edits a piece in place, and returns its new size. A NUL follows the piece, and a short write is never split between
 * two pieces. It runs on another thread. */
typedef size_t os_tap_filter(void *context, char *piece, size_t size);

/* NULL if there is no tap. A terminal is tapped only on request, since the children then no longer see one. */
struct os_tap *os_tap_start(os_tap_filter *filter, void *context, bool terminal_too);

/* Call it once the children are gone. Takes NULL. */
void os_tap_finish(struct os_tap *tap);

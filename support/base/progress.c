#include "support/base/progress.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

/* The cursor returns to the start, so that a warning or an error is not appended to the line. Wrapping is off. */
void progress_show(const char *format, ...) {
    if (!os_is_terminal(OS_STDERR))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *line = text_format("\033[K\033[?7l%s\033[?7h\r", text_format_list(format, arguments));
    va_end(arguments);
    (void)os_write(OS_STDERR, line, strlen(line));
}

void progress_clear(void) {
    progress_show("%s", "");
}

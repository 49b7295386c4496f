#include "support/os/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

size_t os_console_columns(void) {
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

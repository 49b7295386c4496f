#include "support/os/console.h"

#include "support/os/wide_windows.h"

size_t os_console_columns(void) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen))
        return 0;
    /* One less than there are: the old console starts a new line as soon as the last one is filled. */
    return (size_t)(screen.srWindow.Right - screen.srWindow.Left);
}

#include "support/os/legacy.h"

#include "support/base/path.h"
#include "support/os/wide_windows.h"

#include <string.h>

struct strings os_legacy_readings(const char *text) {
    const UINT code_pages[] = {GetConsoleOutputCP(), CP_ACP, CP_OEMCP};
    struct strings readings = {0};
    size_t size = strlen(text) + 1;
    wchar_t *wide = arena_allocate(size * sizeof *wide);
    for (size_t i = 0; i < COUNT_OF(code_pages); i++)
        if (MultiByteToWideChar(code_pages[i], MB_ERR_INVALID_CHARS, text, -1, wide, (int)size))
            strings_add_new(&readings, wide_to_text(wide));
    return readings;
}

const char *os_from_ansi(const char *text) {
    size_t size = strlen(text) + 1;
    wchar_t *wide = arena_allocate(size * sizeof *wide);
    return MultiByteToWideChar(CP_ACP, 0, text, -1, wide, (int)size) ? wide_to_text(wide) : text;
}

const char *os_short_path(const char *path) {
    wchar_t result[WIDE_PATH_SIZE];
    DWORD size = GetShortPathNameW(wide_from_path(path_with_backslashes(path)), result, WIDE_PATH_SIZE);
    return size && size < WIDE_PATH_SIZE ? wide_to_path(result) : path;
}

#include "support/os/legacy.h"

#include "support/os/wide_windows.h"

#include <string.h>

/* NULL if the conversion fails. */
static const char *decode(UINT code_page, DWORD flags, const char *text) {
    size_t size = strlen(text) + 1;
    wchar_t *wide = arena_allocate(size * sizeof *wide);
    return MultiByteToWideChar(code_page, flags, text, -1, wide, (int)size) ? wide_to_text(wide) : NULL;
}

struct strings os_legacy_readings(const char *text) {
    const UINT code_pages[] = {GetConsoleOutputCP(), CP_ACP, CP_OEMCP};
    struct strings readings = {0};
    for (size_t i = 0; i < COUNT_OF(code_pages); i++) {
        const char *reading = decode(code_pages[i], MB_ERR_INVALID_CHARS, text);
        if (reading)
            strings_add_new(&readings, reading);
    }
    return readings;
}

const char *os_from_ansi(const char *text) {
    const char *reading = decode(CP_ACP, 0, text);
    return reading ? reading : text;
}

const char *os_name_from_legacy(const char *name) {
    enum { IBM_PC = 437 }; /* it has a character for every byte */
    /* Not CP_OEMCP, which is UTF-8 where the system or the program has asked for that. */
    DWORD page = IBM_PC;
    GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTCODEPAGE | LOCALE_RETURN_NUMBER, (wchar_t *)&page, 2);
    const char *reading = decode(page, MB_ERR_INVALID_CHARS, name);
    return reading ? reading : decode(IBM_PC, 0, name);
}

const char *os_short_path(const char *path) {
    wchar_t result[WIDE_PATH_SIZE];
    DWORD size = GetShortPathNameW(wide_from_path(path), result, WIDE_PATH_SIZE);
    return size && size < WIDE_PATH_SIZE ? wide_to_path(result) : path;
}

#include "support/os/files.h"
#include "support/os/wide_windows.h"

#include <string.h>

const char *os_read_link(const char *path) {
    return os_is_link(path) ? "" : NULL;
}

uint64_t os_file_number(const char *path) {
    BY_HANDLE_FILE_INFORMATION found;
    HANDLE file = CreateFileW(wide_from_path(path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return 0;
    bool described = GetFileInformationByHandle(file, &found);
    CloseHandle(file);
    return described ? (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow : 0;
}

const char *os_name_from_legacy(const char *name) {
    enum { IBM_PC = 437 }; /* it has a character for every byte */
    int size = (int)strlen(name) + 1;
    wchar_t *wide = arena_allocate((size_t)size * sizeof *wide);
    /* Not CP_OEMCP, which is UTF-8 where the system or the program has asked for that. */
    DWORD page = IBM_PC;
    GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTCODEPAGE | LOCALE_RETURN_NUMBER, (wchar_t *)&page, 2);
    if (!MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, name, -1, wide, size))
        MultiByteToWideChar(IBM_PC, 0, name, -1, wide, size);
    return wide_to_text(wide);
}

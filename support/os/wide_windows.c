#include "support/os/wide_windows.h"

#include "support/base/text.h"

#include <string.h>
#include <wchar.h>

/* CreateDirectory leaves room for a file name of 12 characters. */
enum { SHORT_PATH_LIMIT = MAX_PATH - 12 };

wchar_t *wide_from_text(const char *text) {
    size_t size = strlen(text) + 1;
    wchar_t *wide = arena_allocate(size * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)size);
    return wide;
}

char *wide_to_text(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = arena_allocate((size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

void wide_write_path(const char *path, wchar_t result[WIDE_PATH_SIZE]) {
    enum { ROOM = WIDE_PATH_SIZE - 8 };
    wchar_t given[WIDE_PATH_SIZE];
    DWORD size =
        MultiByteToWideChar(CP_UTF8, 0, path, -1, given, ROOM) ? GetFullPathNameW(given, ROOM, result, NULL) : 0;
    if (!size || size >= ROOM) {
        *result = 0;
        return;
    }
    bool network = result[0] == L'\\' && result[1] == L'\\';
    if (network && (result[2] == L'?' || result[2] == L'.'))
        return;
    const wchar_t *prefix = network ? L"\\\\?\\UNC" : L"\\\\?\\";
    size_t prefix_size = wcslen(prefix), skipped = network ? 1 : 0;
    wmemmove(result + prefix_size, result + skipped, size + 1 - skipped);
    wmemcpy(result, prefix, prefix_size);
}

wchar_t *wide_from_path(const char *path) {
    wchar_t *given = wide_from_text(text_replace(path, "/", "\\")); /* LoadLibraryEx takes no forward slash */
    if (GetFullPathNameW(given, 0, NULL, NULL) < SHORT_PATH_LIMIT && wcslen(given) < SHORT_PATH_LIMIT)
        return given;
    wchar_t full[WIDE_PATH_SIZE];
    wide_write_path(path, full);
    size_t size = (wcslen(full) + 1) * sizeof *full;
    return arena_grow(full, size, size);
}

const char *wide_to_path(const wchar_t *wide) {
    const char *path = text_replace(wide_to_text(wide), "\\", "/");
    const char *network = text_after(path, "//?/UNC/"), *local = text_after(path, "//?/");
    if (network)
        return text_concat("//", network);
    return local ? local : path;
}

void wide_close(HANDLE handle) {
    DWORD cause = GetLastError();
    if (handle)
        CloseHandle(handle);
    SetLastError(cause);
}

bool wide_pause(uint64_t deadline) {
    enum { PAUSE_MILLISECONDS = 10 };
    if (GetTickCount64() >= deadline)
        return false;
    Sleep(PAUSE_MILLISECONDS);
    return true;
}

HANDLE wide_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags) {
    DWORD share = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    uint64_t deadline = GetTickCount64() + WIDE_PATIENCE;
    HANDLE file;
    while ((file = CreateFileW(path, access, share, NULL, disposition, flags, NULL)) == INVALID_HANDLE_VALUE)
        if (GetLastError() != ERROR_SHARING_VIOLATION || !wide_pause(deadline))
            return NULL;
    return file;
}

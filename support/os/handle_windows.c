#include "support/os/handle.h"

#include "support/os/wide_windows.h"

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, PIECE_SIZE = 1 << 24 };

static HANDLE native(struct os_handle handle) {
    return (HANDLE)handle.value; /* NOLINT(performance-no-int-to-ptr): it was a HANDLE */
}

static bool open_native(struct os_handle *handle, const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wchar_t wide[WIDE_PATH_SIZE];
    wide_write_path(path, wide);
    HANDLE file = CreateFileW(wide, access, SHARE_ALL, NULL, disposition, flags, NULL);
    *handle = (struct os_handle){.value = (intptr_t)file};
    return file != INVALID_HANDLE_VALUE;
}

bool os_handle_open(struct os_handle *handle, const char *path, struct os_status *status) {
    BY_HANDLE_FILE_INFORMATION found;
    if (!open_native(handle, path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_SEQUENTIAL_SCAN))
        return false;
    *status = (struct os_status){.kind = OS_OTHER, .mode = 0777};
    if (GetFileInformationByHandle(native(*handle), &found)) {
        status->kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_DIRECTORY : OS_FILE;
        status->size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow;
    }
    return true;
}

static bool set_doomed(struct os_handle handle, bool doomed) {
    FILE_DISPOSITION_INFO disposition = {doomed};
    return SetFileInformationByHandle(native(handle), FileDispositionInfo, &disposition, sizeof disposition);
}

bool os_handle_create(struct os_handle *handle, const char *path, unsigned mode) {
    (void)mode;
    os_remove(path);
    if (!open_native(handle, path, GENERIC_WRITE | DELETE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL))
        return false;
    handle->unnamed = set_doomed(*handle, true);
    return true;
}

bool os_handle_keep(struct os_handle handle, const char *path) {
    (void)path;
    return (!handle.unnamed || set_doomed(handle, false)) && CloseHandle(native(handle));
}

void os_handle_close(struct os_handle handle) {
    CloseHandle(native(handle));
}

static OVERLAPPED position(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static DWORD piece_of(size_t size) {
    return size < PIECE_SIZE ? (DWORD)size : PIECE_SIZE;
}

int64_t os_handle_read(struct os_handle handle, uint64_t offset, void *data, size_t size) {
    size_t done = 0;
    for (DWORD count = 1; count && done < size; done += count) {
        OVERLAPPED at = position(offset + done);
        if (!ReadFile(native(handle), (char *)data + done, piece_of(size - done), &count, &at))
            return GetLastError() == ERROR_HANDLE_EOF ? (int64_t)done : -1;
    }
    return (int64_t)done;
}

bool os_handle_write(struct os_handle handle, uint64_t offset, const void *data, size_t size) {
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED at = position(offset + done);
        if (!WriteFile(native(handle), (const char *)data + done, piece_of(size - done), &count, &at))
            return false;
    }
    return true;
}

bool os_handle_resize(struct os_handle handle, uint64_t size) {
    return SetFilePointerEx(native(handle), (LARGE_INTEGER){.QuadPart = (LONGLONG)size}, NULL, FILE_BEGIN) &&
           SetEndOfFile(native(handle));
}

void os_allow_replacing(const char *path) {
    wchar_t wide[WIDE_PATH_SIZE];
    wide_write_path(path, wide);
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY))
        SetFileAttributesW(wide, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
}

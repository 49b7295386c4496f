#include "support/os/handle.h"

#include "support/base/text.h"
#include "support/os/os.h"
#include "support/os/wide_windows.h"

enum { PIECE_SIZE = 1 << 24 };

static HANDLE native(struct os_handle handle) {
    return (HANDLE)handle.value; /* NOLINT(performance-no-int-to-ptr): it was a HANDLE */
}

static bool open_native(struct os_handle *handle, const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wchar_t wide[WIDE_PATH_SIZE];
    wide_write_path(path, wide);
    *handle = (struct os_handle){.value = (intptr_t)wide_open(wide, access, disposition, flags)};
    return handle->value != 0;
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

/* Not marked for deletion: a network drive takes no more data for such a file, and others cannot take the mark back. */
bool os_handle_create(struct os_handle *handle, const char *path, unsigned mode) {
    (void)mode;
    os_remove(path);
    return open_native(handle, path, GENERIC_WRITE, CREATE_NEW, 0);
}

bool os_handle_keep(struct os_handle handle, const char *path) {
    (void)path;
    return CloseHandle(native(handle));
}

void os_handle_close(struct os_handle handle) {
    wide_close(native(handle));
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

struct bytes os_read_file(const char *path, size_t limit) {
    HANDLE file = wide_open(wide_from_path(path), GENERIC_READ, OPEN_EXISTING, 0);
    LARGE_INTEGER length = {0};
    bool good = file && GetFileSizeEx(file, &length);
    size_t wanted = (uint64_t)length.QuadPart < limit ? (size_t)length.QuadPart : limit, size = 0;
    char *data = good ? arena_allocate(wanted + 1) : NULL;
    for (DWORD count = 1; good && count && size < wanted; size += count)
        good = ReadFile(file, data + size, piece_of(wanted - size), &count, NULL);
    wide_close(file);
    return good ? (struct bytes){data, size} : (struct bytes){0};
}

bool os_write_file(const char *path, struct bytes contents, bool executable) {
    (void)executable;
    HANDLE file = wide_open(wide_from_path(path), GENERIC_WRITE, CREATE_ALWAYS, 0);
    bool good = file != NULL;
    DWORD count = 0;
    for (size_t done = 0; good && done < contents.size; done += count)
        good = WriteFile(file, contents.data + done, piece_of(contents.size - done), &count, NULL);
    wide_close(file);
    return good;
}

struct bytes os_map(const char *path) {
    HANDLE file = wide_open(wide_from_path(path), GENERIC_READ, OPEN_EXISTING, 0);
    LARGE_INTEGER length = {0};
    const char *data = file && GetFileSizeEx(file, &length) ? "" : NULL;
    if (data && length.QuadPart) {
        HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
        data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
        wide_close(mapping);
    }
    wide_close(file);
    return (struct bytes){data, data ? (size_t)length.QuadPart : 0};
}

void os_unmap(struct bytes mapped) {
    if (mapped.size)
        UnmapViewOfFile(mapped.data);
}

void os_forget_pages(struct bytes mapped) {
    if (mapped.size) /* for pages that are not locked, this takes them out of the working set */
        VirtualUnlock((void *)mapped.data, mapped.size);
}

FILE *os_open(const char *path, const char *mode) {
    return _wfopen(wide_from_path(path), wide_from_text(text_concat(mode, "N")));
}

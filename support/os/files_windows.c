#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/files.h"
#include "support/os/wide_windows.h"

#include <wchar.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, PIECE_SIZE = 1 << 24 };

struct os_lock {
    HANDLE file;
};

static HANDLE open_handle(const char *path, DWORD access, DWORD disposition) {
    DWORD flags = access ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_BACKUP_SEMANTICS;
    HANDLE file = CreateFileW(wide_from_path(path), access, SHARE_ALL, NULL, disposition, flags, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

static void close_keeping_error(HANDLE handle) {
    DWORD cause = GetLastError();
    if (handle)
        CloseHandle(handle);
    SetLastError(cause);
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *information) {
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    bool described = file && GetFileInformationByHandle(file, information);
    close_keeping_error(file);
    return described;
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

struct os_status os_stat(const char *path) {
    const uint64_t ticks_before_1970 = 116444736000000000;
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!GetFileAttributesExW(wide_from_path(path), GetFileExInfoStandard, &data))
        return (struct os_status){0};
    if (data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        BY_HANDLE_FILE_INFORMATION target;
        if (!describe(path, &target))
            return (struct os_status){0};
        data = (WIN32_FILE_ATTRIBUTE_DATA){.dwFileAttributes = target.dwFileAttributes,
                                           .ftLastWriteTime = target.ftLastWriteTime,
                                           .nFileSizeHigh = target.nFileSizeHigh,
                                           .nFileSizeLow = target.nFileSizeLow};
    }
    uint64_t ticks = join_halves(data.ftLastWriteTime.dwHighDateTime, data.ftLastWriteTime.dwLowDateTime);
    return (struct os_status){
        .kind = data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_DIRECTORY : OS_FILE,
        .size = join_halves(data.nFileSizeHigh, data.nFileSizeLow),
        .modified = (int64_t)((ticks - ticks_before_1970) * 100),
        .mode = 0777,
        .executable = true,
    };
}

bool os_is_link(const char *path) {
    DWORD attributes = GetFileAttributesW(wide_from_path(path));
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT);
}

bool os_same_file(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return describe(a, &first) && describe(b, &second) && first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh && first.nFileIndexLow == second.nFileIndexLow;
}

const char *os_real_path(const char *path) {
    HANDLE file = open_handle(path, 0, OPEN_EXISTING);
    if (!file)
        return NULL;
    wchar_t real[WIDE_PATH_SIZE];
    DWORD size = GetFinalPathNameByHandleW(file, real, WIDE_PATH_SIZE, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    /* RAM disks and some network drives have no final path. */
    return size && size < WIDE_PATH_SIZE ? wide_to_path(real) : path_absolute(path);
}

const char *os_name_on_disk(const char *path) {
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_from_path(path), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return NULL;
    FindClose(search);
    return wide_to_text(entry.cFileName);
}

static bool is_dot_entry(const wchar_t *name) {
    return wcscmp(name, L".") == 0 || wcscmp(name, L"..") == 0;
}

bool os_try_list(const char *directory, struct strings *names) {
    *names = (struct strings){0};
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide_from_path(path_join(directory, "*")), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_FILE_NOT_FOUND; /* an empty root has no dot entries */
    do {
        if (!is_dot_entry(entry.cFileName))
            strings_add(names, wide_to_text(entry.cFileName));
    } while (FindNextFileW(search, &entry));
    DWORD cause = GetLastError();
    FindClose(search);
    strings_sort(names);
    SetLastError(cause);
    return cause == ERROR_NO_MORE_FILES;
}

struct strings os_list(const char *directory) {
    struct strings names;
    os_try_list(directory, &names);
    return names;
}

bool os_error_is_missing(void) {
    DWORD cause = GetLastError();
    return cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND || cause == ERROR_DIRECTORY ||
           cause == ERROR_CANT_RESOLVE_FILENAME;
}

static DWORD piece_of(size_t size) {
    return size < PIECE_SIZE ? (DWORD)size : PIECE_SIZE;
}

struct bytes os_read_file(const char *path, size_t limit) {
    HANDLE file = open_handle(path, GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER length = {0};
    bool good = file && GetFileSizeEx(file, &length);
    size_t wanted = (uint64_t)length.QuadPart < limit ? (size_t)length.QuadPart : limit, size = 0;
    char *data = good ? arena_allocate(wanted + 1) : NULL;
    for (DWORD count = 1; good && count && size < wanted; size += count)
        good = ReadFile(file, data + size, piece_of(wanted - size), &count, NULL);
    close_keeping_error(file);
    return good ? (struct bytes){data, size} : (struct bytes){0};
}

bool os_write_file(const char *path, struct bytes contents, bool executable) {
    (void)executable;
    HANDLE file = open_handle(path, GENERIC_WRITE, CREATE_ALWAYS);
    bool good = file != NULL;
    DWORD count = 0;
    for (size_t done = 0; good && done < contents.size; done += count)
        good = WriteFile(file, contents.data + done, piece_of(contents.size - done), &count, NULL);
    close_keeping_error(file);
    return good;
}

struct bytes os_map(const char *path) {
    HANDLE file = open_handle(path, GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER length = {0};
    const char *data = file && GetFileSizeEx(file, &length) ? "" : NULL;
    if (data && length.QuadPart) {
        HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
        data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0) : NULL;
        close_keeping_error(mapping);
    }
    close_keeping_error(file);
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

bool os_make_directory(const char *path, bool private_to_user) {
    (void)private_to_user; /* a user's TEMP already is */
    return CreateDirectoryW(wide_from_path(path), NULL);
}

bool os_rename(const char *from, const char *to) {
    /* A virus scanner or the indexer often holds a new file for a moment. */
    for (unsigned wait = 10;; wait *= 2) {
        if (MoveFileExW(wide_from_path(from), wide_from_path(to), MOVEFILE_REPLACE_EXISTING))
            return true;
        if (wait > 500 || (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION))
            return false;
        Sleep(wait);
    }
}

/* Extends `path` in place and allocates nothing, because the console handler's thread calls it. */
static bool remove_wide(wchar_t path[WIDE_PATH_SIZE]) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
    if (attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return DeleteFileW(path);
    size_t size = wcslen(path);
    if (!(attributes & FILE_ATTRIBUTE_REPARSE_POINT) && size + MAX_PATH + 2 < WIDE_PATH_SIZE) {
        WIN32_FIND_DATAW entry;
        wmemcpy(path + size, L"\\*", 3);
        HANDLE search = FindFirstFileW(path, &entry);
        for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
            wmemcpy(path + size + 1, entry.cFileName, wcslen(entry.cFileName) + 1);
            if (!is_dot_entry(entry.cFileName))
                (void)remove_wide(path);
        }
        FindClose(search);
        path[size] = 0;
    }
    return RemoveDirectoryW(path);
}

bool os_remove(const char *path) {
    wchar_t wide[WIDE_PATH_SIZE];
    wide_write_path(path, wide);
    return remove_wide(wide);
}

bool os_hard_link(const char *from, const char *to) {
    return CreateHardLinkW(wide_from_path(to), wide_from_path(from), NULL);
}

bool os_symbolic_link(const char *target, const char *link) {
    (void)target;
    (void)link;
    SetLastError(ERROR_PRIVILEGE_NOT_HELD);
    return false;
}

bool os_set_mode(const char *path, unsigned mode) {
    (void)path;
    (void)mode;
    return true;
}

struct os_lock *os_lock(const char *path) {
    HANDLE file = open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS);
    /* Locks a byte far past the end, because a lock on Windows also bars readers. */
    if (!file || !LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){.Offset = 1 << 30})) {
        close_keeping_error(file);
        return NULL;
    }
    struct os_lock *lock = arena_allocate(sizeof *lock);
    lock->file = file;
    return lock;
}

void os_unlock(struct os_lock *lock) {
    CloseHandle(lock->file);
}


#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "support/os/wide_windows.h"

#include <wchar.h>

/* Far past the end, because a lock on Windows also bars readers. */
enum { LOCKED_BYTE = 1 << 30 };

struct os_lock {
    HANDLE file;
};

/* For questions about a file or directory, which need no access to its contents. */
static HANDLE open_to_ask(const char *path, DWORD flags) {
    return wide_open(wide_from_path(path), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags);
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
        HANDLE file = open_to_ask(path, 0);
        bool described = file && GetFileInformationByHandle(file, &target);
        wide_close(file);
        if (!described)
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

/* OneDrive's files and folders, and compressed or deduplicated files, are reparse points too, but stand for no other
 * name. Wine gives its links no tag. */
static bool is_link(const wchar_t *path, DWORD attributes) {
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    WIN32_FIND_DATAW entry = {0};
    HANDLE search = FindFirstFileW(path, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return true;
    FindClose(search);
    return !entry.dwReserved0 || IsReparseTagNameSurrogate(entry.dwReserved0);
}

bool os_is_link(const char *path) {
    const wchar_t *wide = wide_from_path(path);
    return is_link(wide, GetFileAttributesW(wide));
}

const char *os_read_link(const char *path) {
    return os_is_link(path) ? "" : NULL;
}

/* Laid out as FILE_ID_INFO. */
struct identity {
    uint64_t volume, low, high;
};

/* All zeros if there is no such file. Only the long form is unique on ReFS, as on a Dev Drive, and FAT lacks it. Some
 * network drives number no file. */
static struct identity identify(const char *path, DWORD flags) {
    struct identity identity = {0};
    BY_HANDLE_FILE_INFORMATION brief;
    HANDLE file = open_to_ask(path, flags);
    if (file && !GetFileInformationByHandleEx(file, FileIdInfo, &identity, sizeof identity) &&
        GetFileInformationByHandle(file, &brief))
        identity =
            (struct identity){brief.dwVolumeSerialNumber, join_halves(brief.nFileIndexHigh, brief.nFileIndexLow), 0};
    wide_close(file);
    return identity;
}

uint64_t os_file_number(const char *path) {
    struct identity identity = identify(path, FILE_FLAG_OPEN_REPARSE_POINT);
    return identity.low ^ identity.high << 32 ^ identity.high >> 32;
}

bool os_same_file(const char *a, const char *b) {
    struct identity first = identify(a, 0), second = identify(b, 0);
    if (first.low || first.high)
        return first.volume == second.volume && first.low == second.low && first.high == second.high;
    const char *real = os_real_path(a);
    return real && text_equal(real, os_real_path(b));
}

const char *os_real_path(const char *path) {
    HANDLE file = open_to_ask(path, 0);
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
           cause == ERROR_CANT_RESOLVE_FILENAME || cause == ERROR_INVALID_NAME || cause == ERROR_BAD_PATHNAME ||
           cause == ERROR_INVALID_DRIVE || cause == ERROR_NOT_READY;
}

bool os_make_directory(const char *path, bool private_to_user) {
    (void)private_to_user; /* a user's TEMP already is */
    return CreateDirectoryW(wide_from_path(path), NULL);
}

/* Windows neither deletes nor replaces a read-only file, which all of Bazel's outputs are. */
static void make_writable(const wchar_t *path, DWORD attributes) {
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY))
        SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
}

static bool is_directory(DWORD attributes) {
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

/* Whether an open file may be why a rename or a removal failed. A deleted file keeps its name until it is closed. */
static bool may_be_held(DWORD cause) {
    return cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION || cause == ERROR_DIR_NOT_EMPTY ||
           cause == ERROR_DELETE_PENDING;
}

/* A running program cannot be written, deleted or replaced, but it can be renamed. */
static bool may_be_running(const wchar_t *path) {
    HANDLE file = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* Fails if the temporary directory is on another drive. */
static bool move_to_temporary(const wchar_t *path, wchar_t place[MAX_PATH]) {
    wchar_t root[MAX_PATH];
    DWORD size = GetTempPathW(MAX_PATH, root);
    return size && size < MAX_PATH && GetTempFileNameW(root, L"vcw", (UINT)(os_random() >> 16) | 1, place) &&
           MoveFileExW(path, place, 0);
}

static bool replace_running(const wchar_t *from, const wchar_t *to) {
    static const wchar_t suffix[] = L".vcwrap-old";
    wchar_t aside[WIDE_PATH_SIZE + COUNT_OF(suffix)];
    if (!may_be_running(to))
        return false;
    if (!move_to_temporary(to, aside)) {
        wmemcpy(wmemcpy(aside, to, wcslen(to)) + wcslen(to), suffix, COUNT_OF(suffix));
        if (!MoveFileExW(to, aside, MOVEFILE_REPLACE_EXISTING))
            return false;
    }
    if (!MoveFileExW(from, to, 0)) {
        MoveFileExW(aside, to, 0);
        return false;
    }
    DeleteFileW(aside);
    return true;
}

bool os_rename(const char *from, const char *to) {
    wchar_t source[WIDE_PATH_SIZE], target[WIDE_PATH_SIZE];
    wide_write_path(from, source);
    wide_write_path(to, target);
    DWORD old = GetFileAttributesW(target);
    bool replaces = !is_directory(GetFileAttributesW(source)) && !is_directory(old);
    if (replaces)
        make_writable(target, old);
    /* A directory cannot be renamed until a scanner is through with every file below it. */
    uint64_t deadline = os_milliseconds() + 5ULL * WIDE_PATIENCE;
    while (!MoveFileExW(source, target, replaces ? MOVEFILE_REPLACE_EXISTING : 0)) {
        DWORD cause = GetLastError();
        if (may_be_held(cause) && replaces && replace_running(source, target))
            return true;
        SetLastError(cause);
        if (!may_be_held(cause) || !wide_pause(deadline))
            return false;
    }
    return true;
}

static bool remove_file(const wchar_t *path) {
    if (DeleteFileW(path))
        return true;
    DWORD cause = GetLastError();
    wchar_t aside[MAX_PATH];
    bool moved = may_be_running(path) && move_to_temporary(path, aside);
    SetLastError(cause);
    return moved;
}

/* Extends `path` in place and allocates nothing, because the console handler's thread calls it. */
static bool remove_wide(wchar_t path[WIDE_PATH_SIZE]) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
    make_writable(path, attributes);
    if (!is_directory(attributes))
        return remove_file(path);
    size_t size = wcslen(path);
    if (!is_link(path, attributes) && size + MAX_PATH + 2 < WIDE_PATH_SIZE) {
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
    for (uint64_t deadline = os_milliseconds() + WIDE_PATIENCE; !remove_wide(wide);)
        if (!may_be_held(GetLastError()) || !wide_pause(deadline))
            return false;
    return true;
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
    HANDLE file = wide_open(wide_from_path(path), GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, 0);
    if (!file || !LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){.Offset = LOCKED_BYTE})) {
        wide_close(file);
        return NULL;
    }
    struct os_lock *lock = arena_allocate(sizeof *lock);
    lock->file = file;
    return lock;
}

void os_unlock(struct os_lock *lock) {
    UnlockFileEx(lock->file, 0, 1, 0, &(OVERLAPPED){.Offset = LOCKED_BYTE}); /* closing alone may take a while */
    CloseHandle(lock->file);
}

struct os_stamp os_stamp(const char *path) {
    HANDLE file =
        CreateFileW(wide_from_path(path), FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return (struct os_stamp){0};
    FILE_BASIC_INFO times;
    FILE_STANDARD_INFO sizes;
    BOOL is_known = GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times) &&
                    GetFileInformationByHandleEx(file, FileStandardInfo, &sizes, sizeof sizes);
    CloseHandle(file);
    if (!is_known)
        return (struct os_stamp){0};
    return (struct os_stamp){(uint64_t)sizes.EndOfFile.QuadPart, (uint64_t)times.LastWriteTime.QuadPart * 100,
                             (uint64_t)times.ChangeTime.QuadPart * 100 | 1};
}


#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct os_lock {
    int file;
};

struct os_status os_stat(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct os_status){0};
    enum os_kind kind = S_ISDIR(status.st_mode) ? OS_DIRECTORY : OS_OTHER;
    return (struct os_status){
        .kind = S_ISREG(status.st_mode) ? OS_FILE : kind,
        .size = (uint64_t)status.st_size,
        .modified = (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec),
        .mode = status.st_mode & 07777,
        .executable = (status.st_mode & 0111) != 0,
    };
}

bool os_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

const char *os_read_link(const char *path) {
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    return size < 0 ? NULL : text_copy(target, (size_t)size);
}

uint64_t os_file_number(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_ino : 0;
}

bool os_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *os_real_path(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? text_copy(real, strlen(real)) : NULL;
}

const char *os_name_on_disk(const char *path) {
    return access(path, F_OK) == 0 ? path_name(path) : NULL;
}

static bool is_dot_entry(const char *name) {
    return text_among(name, ". ..");
}

bool os_try_list(const char *directory, struct strings *names) {
    *names = (struct strings){0};
    DIR *stream = opendir(directory);
    if (!stream)
        return false;
    for (struct dirent *entry; errno = 0, (entry = readdir(stream));)
        if (!is_dot_entry(entry->d_name))
            strings_add(names, text_copy(entry->d_name, strlen(entry->d_name)));
    int cause = errno;
    closedir(stream);
    strings_sort(names);
    errno = cause;
    return !cause;
}

struct strings os_list(const char *directory) {
    struct strings names;
    os_try_list(directory, &names);
    return names;
}

bool os_error_is_missing(void) {
    return errno == ENOENT || errno == ENOTDIR || errno == ELOOP;
}

static void close_keeping_error(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

struct bytes os_read_file(const char *path, size_t limit) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (struct bytes){0};
    struct stat status;
    /* Pipes and the files of /proc have no size. */
    size_t expected = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    size_t size = 0, capacity = 0;
    char *data = arena_allocate(1);
    ssize_t count = 1;
    while (count > 0 && size < limit && (!expected || size < expected)) {
        if (size == capacity) {
            capacity = expected ? expected : capacity * 2 + 4096;
            capacity = capacity < limit ? capacity : limit;
            data = arena_grow(data, size, capacity + 1);
        }
        count = read(file, data + size, capacity - size);
        size += count > 0 ? (size_t)count : 0;
    }
    close_keeping_error(file);
    return count < 0 ? (struct bytes){0} : (struct bytes){data, size};
}

bool os_write_file(const char *path, struct bytes contents, bool executable) {
    /* Not O_TRUNC: ext4 then writes a replaced file to the disk when it is closed. */
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, executable ? 0777 : 0666);
    if (file < 0)
        return false;
    for (size_t done = 0; done < contents.size;) {
        ssize_t count = write(file, contents.data + done, contents.size - done);
        if (count < 0) {
            close_keeping_error(file);
            return false;
        }
        done += (size_t)count;
    }
    if (ftruncate(file, (off_t)contents.size) != 0 && errno != EINVAL) { /* a device has no size */
        close_keeping_error(file);
        return false;
    }
    return close(file) == 0;
}

struct bytes os_map(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (struct bytes){0};
    struct stat status = {0};
    const void *data = MAP_FAILED;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        data = status.st_size ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    else
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    close_keeping_error(file);
    return data == MAP_FAILED ? (struct bytes){0} : (struct bytes){data, (size_t)status.st_size};
}

void os_unmap(struct bytes mapped) {
    if (mapped.size)
        munmap((void *)mapped.data, mapped.size);
}

void os_forget_pages(struct bytes mapped) {
    if (mapped.size)
        madvise((void *)mapped.data, mapped.size, MADV_DONTNEED);
}

FILE *os_open(const char *path, const char *mode) {
    char closing_mode[8];
    (void)snprintf(closing_mode, sizeof closing_mode, "%se", mode);
    return fopen(path, closing_mode);
}

bool os_make_directory(const char *path, bool private_to_user) {
    return mkdir(path, private_to_user ? 0700 : 0777) == 0;
}

bool os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

/* Uses system calls alone, because signal handlers call it. */
static bool remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return true;
    int directory = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (directory < 0)
        return false;
    alignas(struct dirent64) char entries[2048];
    for (ssize_t size; (size = getdents64(directory, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            if (!is_dot_entry(entry->d_name))
                (void)remove_at(directory, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(directory);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool os_remove(const char *path) {
    return remove_at(AT_FDCWD, path);
}

bool os_hard_link(const char *from, const char *to) {
    return link(from, to) == 0;
}

bool os_symbolic_link(const char *target, const char *link) {
    return symlink(target, link) == 0;
}

bool os_set_mode(const char *path, unsigned mode) {
    return chmod(path, mode) == 0;
}

struct os_lock *os_lock(const char *path) {
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return NULL;
    if (flock(file, LOCK_EX) != 0) {
        close_keeping_error(file);
        return NULL;
    }
    struct os_lock *lock = arena_allocate(sizeof *lock);
    lock->file = file;
    return lock;
}

void os_unlock(struct os_lock *lock) {
    close(lock->file);
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct os_stamp os_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct os_stamp){0};
    return (struct os_stamp){(uint64_t)status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim) | 1};
}

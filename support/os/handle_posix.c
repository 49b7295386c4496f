#include "support/os/handle.h"

#include "support/base/path.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

bool os_handle_open(struct os_handle *handle, const char *path, struct os_status *status) {
    struct stat found;
    *handle = (struct os_handle){.value = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (handle->value < 0 || fstat((int)handle->value, &found) != 0)
        return false;
    enum os_kind kind = S_ISDIR(found.st_mode) ? OS_DIRECTORY : OS_OTHER;
    *status = (struct os_status){.kind = S_ISREG(found.st_mode) ? OS_FILE : kind,
                                 .size = (uint64_t)found.st_size,
                                 .mode = found.st_mode & 07777};
    return true;
}

bool os_handle_create(struct os_handle *handle, const char *path, unsigned mode) {
    char directory[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%.*s.", (int)(path_name(path) - path), path);
    unlink(path);
    *handle = (struct os_handle){open(directory, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode), true};
    if (handle->value < 0)
        *handle = (struct os_handle){open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), false};
    return handle->value >= 0;
}

bool os_handle_keep(struct os_handle handle, const char *path) {
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", (int)handle.value);
    if (handle.unnamed && linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) != 0)
        return false;
    return close((int)handle.value) == 0;
}

void os_handle_close(struct os_handle handle) {
    close((int)handle.value);
}

int64_t os_handle_read(struct os_handle handle, uint64_t offset, void *data, size_t size) {
    size_t done = 0;
    for (ssize_t count = 1; count && done < size; done += (size_t)count)
        if ((count = pread((int)handle.value, (char *)data + done, size - done, (off_t)(offset + done))) < 0)
            return -1;
    return (int64_t)done;
}

bool os_handle_write(struct os_handle handle, uint64_t offset, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite((int)handle.value, (const char *)data + done, size - done, (off_t)(offset + done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool os_handle_resize(struct os_handle handle, uint64_t size) {
    return ftruncate((int)handle.value, (off_t)size) == 0;
}

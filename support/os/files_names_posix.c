#include "support/base/text.h"
#include "support/os/files.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

const char *os_read_link(const char *path) {
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    return size < 0 ? NULL : text_copy(target, (size_t)size);
}

uint64_t os_file_number(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_ino : 0;
}

const char *os_name_from_legacy(const char *name) {
    return name;
}

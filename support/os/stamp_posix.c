#include "support/os/stamp.h"

#include <sys/stat.h>

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct os_stamp os_stamp(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct os_stamp){0};
    return (struct os_stamp){(uint64_t)status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim) | 1};
}

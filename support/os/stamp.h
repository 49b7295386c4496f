/* What shows, without reading a file, that it may have changed. */
#pragma once
#include <stdint.h>

struct os_stamp {
    uint64_t size;
    uint64_t modified; /* nanoseconds since the system's epoch; programs such as tar set it at will */
    uint64_t changed;  /* likewise, but the system sets it at each change, and also for a new name or mode */
};

/* Follows links. `changed` is 0 only if there is no such file or folder. */
struct os_stamp os_stamp(const char *path);

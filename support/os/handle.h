/* Open files, for those too large or too many to go through the arena. Nothing here allocates. */
#pragma once
#include "support/os/os.h"

struct os_handle {
    intptr_t value;
    bool unnamed;
};

/* Opens a file or directory for reading. `status` gets its kind, size and mode. */
bool os_handle_open(struct os_handle *handle, const char *path, struct os_status *status);

/* Makes a file that is to have this path. On Linux it vanishes with this process, however that ends,
 * until os_handle_keep(). The user's umask applies to `mode`. */
bool os_handle_create(struct os_handle *handle, const char *path, unsigned mode);
/* Closes such a file, and leaves it at its path. */
bool os_handle_keep(struct os_handle handle, const char *path);
void os_handle_close(struct os_handle handle);

/* Returns how many bytes were read: fewer than `size` only at the end of the file, and -1 on failure. */
int64_t os_handle_read(struct os_handle handle, uint64_t offset, void *data, size_t size);
bool os_handle_write(struct os_handle handle, uint64_t offset, const void *data, size_t size);
bool os_handle_resize(struct os_handle handle, uint64_t size);

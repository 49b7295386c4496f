#include "support/os/cores.h"

#include "support/os/thread.h"

#include <fcntl.h>
#include <stdbool.h>

static int control(int file, int command, short type, unsigned core) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = ((off_t)1 << 40) + core, .l_len = 1};
    return fcntl(file, command, &lock) == 0 ? lock.l_type : F_UNLCK;
}

/* Only a writer may have an exclusive lock. So this takes a shared one, and then asks whether anyone else has one. */
static bool claim(int file, unsigned core) {
    control(file, F_OFD_SETLK, F_RDLCK, core);
    bool is_free = control(file, F_OFD_GETLK, F_WRLCK, core) == F_UNLCK;
    if (!is_free)
        control(file, F_OFD_SETLK, F_UNLCK, core);
    return is_free;
}

unsigned os_claim_cores(const char *file, unsigned wanted) {
    int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    unsigned claimed = 0;
    for (unsigned core = 0, count = os_processor_count(); core < count && claimed < wanted; core++)
        claimed += claim(descriptor, core);
    return claimed;
}

#include "support/os/cores.h"

#include "support/os/thread.h"
#include "support/os/wide_windows.h"

unsigned os_claim_cores(const char *file, unsigned wanted) {
    HANDLE handle = wide_open(wide_from_path(file), GENERIC_READ, OPEN_EXISTING, 0);
    unsigned claimed = 0;
    for (unsigned core = 0, count = os_processor_count(); core < count && claimed < wanted; core++) {
        OVERLAPPED place = {.Offset = core, .OffsetHigh = 1 << 8};
        claimed += LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0;
    }
    return claimed;
}

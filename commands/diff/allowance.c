#include "commands/diff/allowance.h"

#include "support/base/file.h"
#include "support/os/os.h"

#include <string.h>

enum { MOST_REFUNDED = 1024 * MEBIBYTE, MOST_TOUCHED = 16 * MEBIBYTE, STEP = 64 * KIBIBYTE };

bool allowance_take(struct allowance *allowance, uint64_t size) {
    if (size > allowance->budget)
        return false;
    allowance->budget -= size;
    allowance_touch(allowance, size);
    return true;
}

void allowance_refund(struct allowance *allowance, uint64_t budget) {
    allowance->refunded += budget - allowance->budget;
    if (allowance->refunded < MOST_REFUNDED)
        allowance->budget = budget;
}

void allowance_touch(struct allowance *allowance, uint64_t size) {
    if (!allowance || (allowance->touched += size) < MOST_TOUCHED)
        return;
    os_forget_pages(allowance->mapped[0]);
    os_forget_pages(allowance->mapped[1]);
    allowance->touched = 0;
}

size_t allowance_common_start(struct allowance *allowance, struct bytes a, struct bytes b) {
    size_t most = a.size < b.size ? a.size : b.size, size = 0;
    for (size_t step = STEP; step; step /= 16) {
        for (; most - size >= step && memcmp(a.data + size, b.data + size, step) == 0; size += step)
            allowance_touch(allowance, 2 * step);
    }
    return size;
}

size_t allowance_common_end(struct allowance *allowance, struct bytes a, struct bytes b) {
    size_t most = a.size < b.size ? a.size : b.size, size = 0;
    for (size_t step = STEP; step; step /= 16) {
        for (; most - size >= step && memcmp(a.data + a.size - size - step, b.data + b.size - size - step, step) == 0;
             size += step)
            allowance_touch(allowance, 2 * step);
    }
    return size;
}

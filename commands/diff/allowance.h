/* Inside diff/ only: keeps the memory of one comparison within bounds, however large its files are. */
#pragma once
#include "support/base/buffer.h"

#include <stdbool.h>

struct allowance {
    uint64_t budget;        /* how many more bytes may be unpacked at once */
    uint64_t refunded;      /* how many were unpacked and freed again */
    struct bytes mapped[2]; /* the files, if they come from os_map() */
    uint64_t touched;
};

/* Takes `size` from the budget, if it has that much. */
bool allowance_take(struct allowance *allowance, uint64_t size);
/* Restores an earlier budget, until so much has been unpacked that the time it takes must be bounded too. */
void allowance_refund(struct allowance *allowance, uint64_t budget);

/* Says that this many bytes of the files were read. Every so often their pages are given back. Takes NULL. */
void allowance_touch(struct allowance *allowance, uint64_t size);

/* How many bytes are the same at the start, or at the end. */
size_t allowance_common_start(struct allowance *allowance, struct bytes a, struct bytes b);
size_t allowance_common_end(struct allowance *allowance, struct bytes a, struct bytes b);

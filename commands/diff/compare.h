/* Why two files differ. It takes any bytes. Containers are opened COMPARE_DEEPEST levels down, and while a budget of
 * bytes to unpack lasts; past that, a difference is still found, but named with less detail. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/list.h"

enum { COMPARE_DEEPEST = 6, COMPARE_BUDGET = 64 << 20, COMPARE_MOST_DIFFERENCES = 1000 };

enum cause {
    CAUSE_TIMESTAMP,
    CAUSE_PATH,
    CAUSE_TEMPORARY_NAME,
    CAUSE_PDB_SIGNATURE,
    CAUSE_CHECKSUM,
    CAUSE_METADATA,
    CAUSE_ORDER,
    CAUSE_SECTION,
    CAUSE_MEMBER,
    CAUSE_LINE_ENDINGS,
    CAUSE_TEXT,
    CAUSE_BYTES,
    CAUSE_LINK,
    CAUSE_MISSING,
    CAUSE_COUNT,
};

struct difference {
    enum cause cause;
    const char *place; /* from the outside in, as in "k.obj > .nv_fatb > sm_75 cubin"; "" for the file itself */
    const char *a, *b; /* what each file has there; NULL where it has nothing */
};

struct differences {
    LIST_OF(struct difference);
};

/* Empty only if the bytes are the same. At most `budget` bytes are unpacked at once. */
struct differences compare_files(struct bytes a, struct bytes b, uint64_t budget);
/* The same for the results of os_map(), of which little is then in memory at once. */
struct differences compare_mapped_files(struct bytes a, struct bytes b);

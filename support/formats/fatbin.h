/* CUDA's fat binaries: machine code (cubin) and PTX for each architecture, laid out as by nvcc 12 and 13. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

struct fatbin_image {
    const char *name; /* "sm_75 cubin", "compute_75 PTX" or "lto_75 code" */
    struct bytes header, contents;
    bool compressed; /* with zstd, or with LZ4 where the budget did not last */
};

struct fatbin_images {
    LIST_OF(struct fatbin_image);
};

/* The first whole fat binary in `bytes`, with its header; `data` is NULL if there is none. */
struct bytes fatbin_find(struct bytes bytes);
/* None unless `file` is only fat binaries, end to end. The size of what is unpacked is taken from `budget`. */
struct fatbin_images fatbin_read(struct bytes file, uint64_t *budget);

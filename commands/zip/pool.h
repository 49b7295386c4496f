/* Inside zip/ only: checksums and deflates on several threads. A file is cut into pieces at fixed offsets, and each is
 * deflated from the bytes before it alone, so the result does not depend on the threads. */
#pragma once
#include "support/base/buffer.h"

#include <stdbool.h>

enum { ZIP_PIECE_SIZE = 256 * 1024, ZIP_WINDOW_SIZE = 32 * 1024, ZIP_MOST_THREADS = 16 };

struct zip_piece {
    size_t entry;  /* its index */
    size_t window; /* how many bytes of the file precede `data` in memory */
    bool first, last;
    char *data;
    size_t size;
    /* Filled in by the pool. The deflated pieces of a file, joined, are one stream. */
    uint32_t crc;
    struct bytes deflated;
};

/* `receive` gets each finished piece, in order and on the calling thread. */
struct zip_pool *zip_pool_start(unsigned threads, bool deflating,
                                void (*receive)(void *context, const struct zip_piece *piece), void *context);

/* Queues a piece. Returns room for its window and its data, which must be filled before the next call. */
char *zip_pool_add(struct zip_pool *pool, struct zip_piece piece);

/* Returns once every piece has been received and the threads have ended. */
void zip_pool_finish(struct zip_pool *pool);

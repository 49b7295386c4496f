/* The one arena of a run. Use it from the main thread only. */
#pragma once
#include <stddef.h>

/* Zeroed memory. Ends the run when there is none. */
void *arena_allocate(size_t size);

/* A block of `new_size` bytes that starts with the `old_size` bytes of `old`. The rest is zeroed. */
void *arena_grow(const void *old, size_t old_size, size_t new_size);

struct arena_mark {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

struct arena_mark arena_mark(void);
/* Frees all that was allocated since the mark, for loops whose memory must not grow. Nothing older may point into it,
 * as an older list does once it has grown. */
void arena_release(struct arena_mark mark);
/* Frees everything. For fuzzers, which make many runs in one process. */
void arena_reset(void);

#include "support/base/arena.h"

#include "support/base/fail.h"
#include "support/os/os.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A sanitizer sees an overrun only if each allocation is a block of its own. */
#ifdef VCWRAP_SANITIZED
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 256 * 1024 };
#endif
enum { ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *previous;
    alignas(ALIGNMENT) char data[];
};

static struct arena_block *blocks;
static char *next;
static size_t room;

static char *new_block(size_t size) {
    struct arena_block *block = size < SIZE_MAX / 2 ? calloc(1, sizeof *block + size) : NULL;
    if (!block)
        fail_out_of_memory();
    block->previous = blocks;
    blocks = block;
    return block->data;
}

/* Most runs need only one block, and a static one spares the system a mapping. */
static char *new_shared_block(void) {
    static alignas(ALIGNMENT) char first[BLOCK_SIZE + 1];
    static bool is_taken;
    char *block = is_taken ? new_block(BLOCK_SIZE) : first;
    is_taken = true;
    return block;
}

void *arena_allocate(size_t size) {
    if (size >= BLOCK_SIZE / 4)
        return new_block(size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > room || !next) {
        next = new_shared_block();
        room = BLOCK_SIZE;
        os_expect_use(next, BLOCK_SIZE / 4); /* about what one compile of a large project takes */
    }
    room -= size;
    next += size;
    return next - size;
}

void *arena_grow(const void *old, size_t old_size, size_t new_size) {
    void *grown = arena_allocate(new_size);
    if (old_size)
        memcpy(grown, old, old_size);
    return grown;
}

struct arena_mark arena_mark(void) {
    return (struct arena_mark){blocks, next, room};
}

void arena_release(struct arena_mark mark) {
    if (mark.next)
        memset(mark.next, 0, blocks == mark.blocks ? mark.room - room : mark.room);
    while (blocks != mark.blocks) {
        struct arena_block *previous = blocks->previous;
        free(blocks);
        blocks = previous;
    }
    next = mark.next;
    room = mark.room;
}

void arena_reset(void) {
    arena_release((struct arena_mark){0});
}

#include "support/base/sha256.h"

#include "support/os/handle.h"

#include <nettle/sha2.h>

enum { PIECE_SIZE = 64 * 1024 };

static const char *finish(struct sha256_ctx *state) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(state, sizeof digest, digest);
    char *digits = arena_allocate(2 * sizeof digest + 1);
    for (size_t i = 0; i < 2 * sizeof digest; i++)
        digits[i] = "0123456789abcdef"[digest[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return digits;
}

const char *sha256_of(struct bytes bytes) {
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, bytes.size, (const uint8_t *)bytes.data);
    return finish(&state);
}

const char *sha256_of_file(const char *path) {
    struct os_handle file;
    if (!os_handle_open(&file, path, &(struct os_status){0}))
        return NULL;
    struct sha256_ctx state;
    sha256_init(&state);
    uint8_t piece[PIECE_SIZE];
    int64_t size = PIECE_SIZE;
    for (uint64_t offset = 0; size == PIECE_SIZE; offset += PIECE_SIZE)
        if ((size = os_handle_read(file, offset, piece, PIECE_SIZE)) > 0)
            sha256_update(&state, (size_t)size, piece);
    os_handle_close(file);
    return size < 0 ? NULL : finish(&state);
}

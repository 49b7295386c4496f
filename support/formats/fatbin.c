#include "support/formats/fatbin.h"

#include "support/base/text.h"

#include <string.h>

enum { HEADER_SIZE = 16, IMAGE_HEADER_SIZE = 64, KIND_PTX = 1, KIND_CUBIN = 2, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };
enum { LZ4_SHORTEST_MATCH = 4, LZ4_BEST_RATIO = 255 };

static struct bytes fatbin_at(struct bytes bytes, uint64_t offset) {
    const uint64_t start = 0x00100001BA55ED50; /* the header's size, the version and the magic number */
    uint64_t size = bytes_number(bytes, offset + 8, 8);
    return bytes_number(bytes, offset, 8) == start && size && size < bytes.size
               ? bytes_slice(bytes, offset, HEADER_SIZE + size)
               : (struct bytes){0};
}

struct bytes fatbin_find(struct bytes bytes) {
    struct bytes found = {0};
    for (size_t at = 0; at < bytes.size && !found.data; at++)
        if (bytes.data[at] == 0x50)
            found = fatbin_at(bytes, at);
    return found;
}

static uint64_t lz4_length(struct bytes block, uint64_t *at, uint64_t length) {
    for (uint64_t more = length == 15 ? 255 : 0; more == 255; length += more)
        more = bytes_number(block, (*at)++, 1);
    return length;
}

/* `data` is NULL unless the block gives exactly `size` bytes. */
static struct bytes lz4_unpack(struct bytes block, uint64_t size) {
    char *data = arena_allocate(size + 1);
    uint64_t done = 0;
    for (uint64_t at = 0; at < block.size;) {
        uint64_t token = bytes_number(block, at++, 1), length = lz4_length(block, &at, token >> 4);
        struct bytes literal = bytes_slice(block, at, length);
        if (!literal.data || length > size - done)
            break;
        memcpy(data + done, literal.data, length);
        if ((done += length) == size)
            break;
        uint64_t distance = bytes_number(block, at + length, 2);
        at += length + 2;
        length = lz4_length(block, &at, token & 15) + LZ4_SHORTEST_MATCH;
        if (!distance || distance > done || length > size - done)
            break;
        for (; length; length--, done++)
            data[done] = data[done - distance];
    }
    return (struct bytes){done == size ? data : NULL, size};
}

static struct fatbin_image read_image(struct bytes header, struct bytes contents, uint64_t *budget) {
    uint64_t kind = bytes_number(header, 0, 2), flags = bytes_number(header, 40, 8), size = bytes_number(header, 56, 8);
    const char *name = text_format(kind == KIND_PTX     ? "compute_%u PTX"
                                   : kind == KIND_CUBIN ? "sm_%u cubin"
                                                        : "lto_%u code",
                                   (unsigned)bytes_number(header, 28, 4));
    struct bytes unpacked = {0};
    if ((flags & FLAG_LZ4) && size / LZ4_BEST_RATIO <= contents.size && size <= *budget) {
        *budget -= size;
        unpacked = lz4_unpack(contents, size);
    }
    while (kind == KIND_PTX && unpacked.data && unpacked.size && !unpacked.data[unpacked.size - 1])
        unpacked.size--;
    return (struct fatbin_image){name, header, unpacked.data ? unpacked : contents,
                                 (flags & (FLAG_LZ4 | FLAG_ZSTD)) && !unpacked.data};
}

struct fatbin_images fatbin_read(struct bytes file, uint64_t *budget) {
    struct fatbin_images images = {0};
    for (uint64_t start = 0; start < file.size;) {
        struct bytes fatbin = fatbin_at(file, start);
        for (uint64_t at = HEADER_SIZE; at != fatbin.size;) {
            struct bytes header = bytes_slice(fatbin, at, bytes_number(fatbin, at + 4, 4));
            struct bytes contents = bytes_slice(fatbin, at + header.size, bytes_number(header, 8, 8));
            if (header.size < IMAGE_HEADER_SIZE || !contents.data)
                return (struct fatbin_images){0};
            LIST_ADD(&images, read_image(header, contents, budget));
            at += header.size + contents.size;
        }
        for (start += fatbin.size; start < file.size && !file.data[start];)
            start++;
    }
    return images;
}

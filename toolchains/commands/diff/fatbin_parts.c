/* CUDA's fat binaries: machine code (cubin) and PTX for each architecture. The layout is that seen from nvcc 12 and 13.
 * A linked program has one for each source, end to end. */
#include "toolchains/commands/diff/parts.h"
#include "wrappers/base/text.h"

#include <string.h>

static const uint32_t magic = 0xBA55ED50;

enum { KIND_PTX = 1, KIND_CUBIN = 2, IMAGE_HEADER_SIZE = 64, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };
enum { LZ4_SHORTEST_MATCH = 4, LZ4_BEST_RATIO = 255 };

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

static void add_image(struct parts *parts, struct bytes header, struct bytes image) {
    uint64_t kind = bytes_number(header, 0, 2), flags = bytes_number(header, 40, 8), size = bytes_number(header, 56, 8);
    const char *form = kind == KIND_PTX ? "compute_%u PTX" : kind == KIND_CUBIN ? "sm_%u cubin" : "lto_%u code";
    const char *name = text_replace(form, "%u", text_format("%u", (unsigned)bytes_number(header, 28, 4)));
    struct bytes unpacked = {0};
    if ((flags & FLAG_LZ4) && size / LZ4_BEST_RATIO <= image.size && parts_may_unpack(parts->budget, size))
        unpacked = lz4_unpack(image, size);
    while (kind == KIND_PTX && unpacked.data && unpacked.size && !unpacked.data[unpacked.size - 1])
        unpacked.size--;
    bool opaque = (flags & (FLAG_LZ4 | FLAG_ZSTD)) && !unpacked.data;
    LIST_ADD(parts, (struct part){
                        .name = text_concat(name, " header"), .cause = CAUSE_BYTES, .bytes = header, .derived = true});
    LIST_ADD(parts, (struct part){.name = name,
                                  .cause = CAUSE_SECTION,
                                  .bytes = unpacked.data ? unpacked : image,
                                  .value = opaque ? text_format("%zu compressed bytes", image.size) : NULL,
                                  .derived = opaque});
}

static bool add_images(struct parts *parts, struct bytes images) {
    for (uint64_t at = 0; at < images.size;) {
        struct bytes header = bytes_slice(images, at, bytes_number(images, at + 4, 4));
        struct bytes image = bytes_slice(images, at + header.size, bytes_number(header, 8, 8));
        if (!header.data || header.size < IMAGE_HEADER_SIZE || !image.data || parts->count > PARTS_MOST)
            return false;
        add_image(parts, header, image);
        at += header.size + image.size;
    }
    return true;
}

bool parts_of_fatbin(struct parts *parts, struct bytes file) {
    enum { HEADER_SIZE = 16 };
    uint64_t at = 0;
    while (bytes_number(file, at, 4) == magic) {
        struct bytes images = bytes_slice(file, at + HEADER_SIZE, bytes_number(file, at + 8, 8));
        if (!images.data || !add_images(parts, images))
            return false;
        for (at += HEADER_SIZE + images.size; at < file.size && !file.data[at];)
            at++;
    }
    return at && at == file.size;
}

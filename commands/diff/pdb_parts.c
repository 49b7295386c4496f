/* A PDB is an MSF file: numbered streams, each scattered over blocks. LLVM's documentation describes it. */
#include "commands/diff/parts.h"
#include "support/base/text.h"

#include <string.h>
#include <zlib.h>

static const char magic[] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
static const char *const stream_names[] = {"old directory", "PDB stream", "types", "modules (DBI)", "items (IPI)"};

enum { PDB_STREAM = 1, PDB_STREAM_HEADER_SIZE = 28, MOST_STREAMS = 65536 };

struct stream {
    struct bytes file, numbers; /* of its blocks, 4 bytes each */
    uint64_t block_size, size;
};

/* The stream whose blocks `table` lists from `*at` on. */
static struct stream next_stream(struct bytes file, struct bytes table, uint64_t *at, uint64_t size) {
    uint64_t block_size = bytes_number(file, 32, 4), start = *at;
    *at += (size + block_size - 1) / block_size * 4;
    return (struct stream){file, bytes_slice(table, start, *at - start), block_size, size};
}

static struct bytes block_at(const struct stream *stream, uint64_t offset) {
    uint64_t rest = stream->size - offset;
    return bytes_slice(stream->file,
                       bytes_number(stream->numbers, offset / stream->block_size * 4, 4) * stream->block_size,
                       rest < stream->block_size ? rest : stream->block_size);
}

static struct bytes gather(const struct stream *stream) {
    struct buffer whole = {arena_allocate(stream->size + 1), 0, stream->size + 1};
    for (uint64_t offset = 0; offset < stream->size; offset += stream->block_size) {
        struct bytes block = block_at(stream, offset);
        buffer_add(&whole, block.data, block.size);
    }
    return buffer_bytes(&whole);
}

static void unpack_stream(void *context) {
    struct part *part = context;
    part->bytes = gather(part->source);
}

static void add_stream(struct parts *parts, uint64_t index, struct stream stream) {
    const char *name = index < COUNT_OF(stream_names) ? stream_names[index] : text_format("stream %u", (unsigned)index);
    struct part part = {.name = name, .cause = CAUSE_SECTION, .derived = true};
    struct bytes whole =
        index == PDB_STREAM && allowance_take(parts->allowance, stream.size) ? gather(&stream) : (struct bytes){0};
    if (whole.size >= PDB_STREAM_HEADER_SIZE) {
        parts_add_field(parts, name, CAUSE_PDB_SIGNATURE,
                        text_format("%s, stamp %08x",
                                    parts_pdb_signature(bytes_slice(whole, 12, 16), bytes_number(whole, 8, 4)),
                                    (unsigned)bytes_number(whole, 4, 4)));
        part.bytes = bytes_slice(whole, PDB_STREAM_HEADER_SIZE, whole.size - PDB_STREAM_HEADER_SIZE);
        LIST_ADD(parts, part);
        return;
    }
    uLong crc = 0;
    for (uint64_t offset = 0; offset < stream.size; offset += stream.block_size) {
        struct bytes block = block_at(&stream, offset);
        crc = crc32(crc, (const Bytef *)block.data, (uInt)block.size);
        allowance_touch(parts->allowance, block.size);
    }
    parts_add_packed(parts, part, unpack_stream, arena_grow(&stream, sizeof stream, sizeof stream), stream.size,
                     (uint32_t)crc);
}

bool parts_of_pdb(struct parts *parts, struct bytes file) {
    if (bytes_number(file, 32, 4) < 512 || memcmp(file.data, magic, sizeof magic) != 0)
        return false;
    uint64_t at = bytes_number(file, 52, 4) * bytes_number(file, 32, 4), room = file.size;
    struct stream listing = next_stream(file, file, &at, bytes_number(file, 44, 4));
    struct bytes directory =
        listing.size < room && allowance_take(parts->allowance, listing.size) ? gather(&listing) : (struct bytes){0};
    uint64_t count = bytes_number(directory, 0, 4);
    at = 4 + 4 * count;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t size = bytes_number(directory, 4 + 4 * i, 4);
        struct stream stream = next_stream(file, directory, &at, size == UINT32_MAX ? 0 : size);
        if (count > MOST_STREAMS || !stream.numbers.data || stream.size > room)
            return false;
        room -= stream.size;
        add_stream(parts, i, stream);
    }
    return count > 0;
}

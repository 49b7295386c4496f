/* A PDB is an MSF file: numbered streams, each scattered over blocks. LLVM's documentation describes it. */
#include "toolchains/commands/diff/parts.h"
#include "wrappers/base/text.h"

#include <string.h>

static const char magic[] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
static const char *const stream_names[] = {"old directory", "PDB stream", "types", "modules (DBI)", "items (IPI)"};

enum { PDB_STREAM = 1, PDB_STREAM_HEADER_SIZE = 28, MOST_STREAMS = 65536 };

struct msf {
    struct bytes file;
    uint64_t block_size;
    uint64_t *budget;
};

/* Joins the blocks that `numbers` lists from `*at` on. `data` is NULL if they are not all there. */
static struct bytes gather(const struct msf *msf, struct bytes numbers, uint64_t *at, uint64_t size) {
    if (size > msf->file.size || !parts_may_unpack(msf->budget, size))
        return (struct bytes){0};
    char *data = arena_allocate(size + 1);
    for (uint64_t done = 0; done < size; done += msf->block_size, *at += 4) {
        struct bytes block = bytes_slice(msf->file, bytes_number(numbers, *at, 4) * msf->block_size,
                                         size - done < msf->block_size ? size - done : msf->block_size);
        if (!block.data || *at + 4 > numbers.size)
            return (struct bytes){0};
        memcpy(data + done, block.data, block.size);
    }
    return (struct bytes){data, size};
}

static void add_stream(struct parts *parts, uint64_t index, struct bytes stream) {
    const char *name = index < COUNT_OF(stream_names) ? stream_names[index] : text_format("stream %u", (unsigned)index);
    if (index == PDB_STREAM && stream.size >= PDB_STREAM_HEADER_SIZE) {
        parts_add_field(parts, name, CAUSE_PDB_SIGNATURE,
                        text_format("%s, stamp %08x",
                                    parts_pdb_signature(bytes_slice(stream, 12, 16), bytes_number(stream, 8, 4)),
                                    (unsigned)bytes_number(stream, 4, 4)));
        stream = bytes_slice(stream, PDB_STREAM_HEADER_SIZE, stream.size - PDB_STREAM_HEADER_SIZE);
    }
    LIST_ADD(parts, (struct part){.name = name, .cause = CAUSE_SECTION, .bytes = stream, .derived = true});
}

bool parts_of_pdb(struct parts *parts, struct bytes file) {
    struct msf msf = {file, bytes_number(file, 32, 4), parts->budget};
    if (msf.block_size < 512 || memcmp(file.data, magic, sizeof magic) != 0)
        return false;
    uint64_t at = bytes_number(file, 52, 4) * msf.block_size;
    struct bytes directory = gather(&msf, file, &at, bytes_number(file, 44, 4));
    uint64_t count = bytes_number(directory, 0, 4);
    if (!count || count > MOST_STREAMS)
        return false;
    at = 4 + 4 * count;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t size = bytes_number(directory, 4 + 4 * i, 4);
        struct bytes stream = gather(&msf, directory, &at, size == UINT32_MAX ? 0 : size);
        if (!stream.data)
            return false;
        add_stream(parts, i, stream);
    }
    return true;
}

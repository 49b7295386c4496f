/* The contents of a zip archive's entries. */
#include "support/base/file.h"
#include "support/base/text.h"
#include "support/formats/zip_reader.h"

#include <zlib.h>

enum { PIECE_SIZE = 64 * KIBIBYTE, LONGEST_LINK = 4 * KIBIBYTE };

struct delivery {
    const struct zip_archive *archive;
    const struct zip_entry *entry;
    void (*receive)(void *context, struct bytes piece);
    void *context;
    uint64_t size;
    uLong crc;
};

static _Noreturn void fail_entry(const struct delivery *delivery, const char *cause) {
    zip_fail_damaged(delivery->archive, text_format("%s %s", delivery->entry->name, cause));
}

static void deliver(struct delivery *delivery, struct bytes piece) {
    if ((delivery->size += piece.size) > delivery->entry->size)
        fail_entry(delivery, "is longer than its stated size");
    delivery->crc = crc32(delivery->crc, (const Bytef *)piece.data, (uInt)piece.size);
    delivery->receive(delivery->context, piece);
}

/* One for the whole run, so that a failure in mid-entry leaks nothing. */
static z_stream *reset_inflater(void) {
    static z_stream stream;
    if ((stream.state ? inflateReset(&stream) : inflateInit2(&stream, -MAX_WBITS)) != Z_OK)
        fail_out_of_memory();
    return &stream;
}

static void inflate_piece(struct delivery *delivery, z_stream *stream, struct bytes piece) {
    char output[PIECE_SIZE];
    stream->next_in = (Bytef *)piece.data;
    stream->avail_in = (uInt)piece.size;
    do {
        stream->next_out = (Bytef *)output;
        stream->avail_out = sizeof output;
        int status = inflate(stream, Z_NO_FLUSH);
        stream->next_out = NULL;
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            fail_entry(delivery, "does not inflate");
        deliver(delivery, (struct bytes){output, sizeof output - stream->avail_out});
    } while (!stream->avail_out);
}

void zip_stream(const struct zip_archive *archive, const struct zip_entry *entry,
                void (*receive)(void *context, struct bytes piece), void *context) {
    if (entry->flags & ZIP_FLAG_ENCRYPTED)
        fail("%s in %s is encrypted; extract it with unzip", entry->name, archive->name);
    if (entry->method != ZIP_STORED && entry->method != ZIP_DEFLATED)
        fail("%s in %s has compression method %u, and vcwrap reads only stored and deflated entries; extract it with "
             "7-Zip",
             entry->name, archive->name, entry->method);
    struct delivery delivery = {.archive = archive, .entry = entry, .receive = receive, .context = context};
    char room[PIECE_SIZE];
    struct bytes header = zip_read_at(archive, entry->offset, ZIP_LOCAL_SIZE, room);
    if (bytes_number(header, 0, 4) != ZIP_LOCAL_SIGNATURE)
        fail_entry(&delivery, "has no header");
    uint64_t start = entry->offset + ZIP_LOCAL_SIZE + bytes_number(header, 26, 2) + bytes_number(header, 28, 2);
    z_stream *stream = entry->method == ZIP_DEFLATED ? reset_inflater() : NULL;
    for (uint64_t done = 0; done < entry->compressed_size; done += PIECE_SIZE) {
        uint64_t left = entry->compressed_size - done;
        struct bytes piece = zip_read_at(archive, start + done, left < PIECE_SIZE ? left : PIECE_SIZE, room);
        if (stream)
            inflate_piece(&delivery, stream, piece);
        else
            deliver(&delivery, piece);
    }
    if (delivery.size != entry->size || delivery.crc != entry->crc)
        fail_entry(&delivery, "fails its CRC");
}

static void collect(void *buffer, struct bytes piece) {
    buffer_add(buffer, piece.data, piece.size);
}

struct bytes zip_read(const struct zip_archive *archive, const struct zip_entry *entry, size_t limit) {
    if (entry->size > limit)
        fail("%s in %s is over the limit of %zu KiB; extract it first", entry->name, archive->name, limit / KIBIBYTE);
    struct buffer contents = {arena_allocate(entry->size + 1), 0, entry->size + 1};
    zip_stream(archive, entry, collect, &contents);
    return (struct bytes){buffer_text(&contents), contents.size};
}

const char *zip_link_target(const struct zip_archive *archive, const struct zip_entry *entry) {
    return zip_read(archive, entry, LONGEST_LINK).data;
}

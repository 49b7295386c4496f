#include "support/formats/zip_reader.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/legacy.h"

#include <string.h>
#include <zlib.h>

enum { LONGEST_COMMENT = 65535 };

struct directory {
    uint64_t count, size, offset;
    uint64_t shift; /* the length of whatever was put in front of the finished archive */
};

static _Noreturn void fail_damaged(const struct zip_archive *archive, const char *cause) {
    fail("%s is damaged (%s); make it or fetch it again", archive->name, cause);
}

/* `room` holds the bytes if the archive is not in memory; NULL takes some from the arena. */
static struct bytes read_at(const struct zip_archive *archive, uint64_t offset, uint64_t size, char *room) {
    if (offset > archive->size || size > archive->size - offset)
        fail_damaged(archive, "it is cut short");
    if (archive->memory.data)
        return bytes_slice(archive->memory, offset, size);
    room = room ? room : arena_allocate(size);
    int64_t count = os_handle_read(archive->file, offset, room, size);
    if (count != (int64_t)size)
        fail("cannot read %s: %s", archive->name, count < 0 ? os_error() : "it changed meanwhile");
    return (struct bytes){room, size};
}

static struct directory find_directory(const struct zip_archive *archive) {
    uint64_t most = ZIP_END64_SIZE + ZIP_LOCATOR_SIZE + ZIP_END_SIZE + LONGEST_COMMENT;
    uint64_t start = archive->size > most ? archive->size - most : 0;
    struct bytes tail = read_at(archive, start, archive->size - start, NULL);
    for (size_t after = tail.size; after >= ZIP_END_SIZE; after--) {
        size_t at = after - ZIP_END_SIZE;
        if (bytes_number(tail, at, 4) != ZIP_END_SIGNATURE || bytes_number(tail, at + 20, 2) > tail.size - after)
            continue;
        struct directory found = {bytes_number(tail, at + 10, 2), bytes_number(tail, at + 12, 4),
                                  bytes_number(tail, at + 16, 4), 0};
        uint64_t disk = bytes_number(tail, at + 4, 2);
        if (at >= ZIP_END64_SIZE + ZIP_LOCATOR_SIZE &&
            bytes_number(tail, at - ZIP_LOCATOR_SIZE, 4) == ZIP_LOCATOR_SIGNATURE &&
            bytes_number(tail, at - ZIP_LOCATOR_SIZE - ZIP_END64_SIZE, 4) == ZIP_END64_SIGNATURE) {
            at -= ZIP_LOCATOR_SIZE + ZIP_END64_SIZE;
            disk = bytes_number(tail, at + 16, 4);
            found = (struct directory){bytes_number(tail, at + 32, 8), bytes_number(tail, at + 40, 8),
                                       bytes_number(tail, at + 48, 8), 0};
        }
        if (disk)
            fail("%s is one part of a split archive; join the parts with `zip -s 0`", archive->name);
        if (found.size > start + at || found.offset > start + at - found.size)
            fail_damaged(archive, "its directory is outside it");
        found.shift = start + at - found.size - found.offset;
        return found;
    }
    fail("%s is not a zip archive, or is cut short; check that it is the right file", archive->name);
}

static struct bytes extra_field(struct bytes extra, uint64_t id) {
    for (uint64_t at = 0; at + 4 <= extra.size; at += 4 + bytes_number(extra, at + 2, 2))
        if (bytes_number(extra, at, 2) == id)
            return bytes_slice(extra, at + 4, bytes_number(extra, at + 2, 2));
    return (struct bytes){0};
}

/* The Zip64 field holds, in this order, those of the three numbers that did not fit. */
static void widen(struct zip_entry *entry, struct bytes extra) {
    struct bytes field = extra_field(extra, ZIP_EXTRA_ZIP64);
    uint64_t *numbers[] = {&entry->size, &entry->compressed_size, &entry->offset};
    for (size_t i = 0, used = 0; i < COUNT_OF(numbers) && used + 8 <= field.size; i++)
        if (*numbers[i] == UINT32_MAX) {
            *numbers[i] = bytes_number(field, used, 8);
            used += 8;
        }
}

const char *zip_plain_name(const char *name) {
    return strchr(name, '\\') ? text_replace(name, "\\", "/") : name;
}

/* WinZip and Info-ZIP add the name in UTF-8, after a version and the CRC of the name that it stands for. The flag for
 * UTF-8 decides nothing, since Bazel's zipper and many others leave it out. */
static const char *read_name(struct bytes name, struct bytes extra) {
    struct bytes field = extra_field(extra, ZIP_EXTRA_UNICODE_NAME);
    if (field.size > 5 && bytes_number(field, 1, 4) == crc32(0, (const Bytef *)name.data, (uInt)name.size))
        name = bytes_slice(field, 5, field.size - 5);
    const char *text = text_copy(name.data, name.size);
    return zip_plain_name(encoding_is_utf8(text) ? text : os_name_from_legacy(text));
}

static struct zip_entry read_entry(const struct zip_archive *archive, struct bytes records, uint64_t *at) {
    struct bytes record = bytes_slice(records, *at, ZIP_CENTRAL_SIZE);
    struct bytes name = bytes_slice(records, *at + ZIP_CENTRAL_SIZE, bytes_number(record, 28, 2));
    struct bytes extra = bytes_slice(records, *at + ZIP_CENTRAL_SIZE + name.size, bytes_number(record, 30, 2));
    if (bytes_number(record, 0, 4) != ZIP_CENTRAL_SIGNATURE || !name.data || !extra.data)
        fail_damaged(archive, "its directory is malformed");
    if (memchr(name.data, 0, name.size))
        fail_damaged(archive, "a name holds a NUL");
    *at += ZIP_CENTRAL_SIZE + name.size + extra.size + bytes_number(record, 32, 2);
    struct zip_entry entry = {
        .name = read_name(name, extra),
        .flags = (uint16_t)bytes_number(record, 8, 2),
        .method = (uint16_t)bytes_number(record, 10, 2),
        .time = (uint32_t)bytes_number(record, 12, 4),
        .crc = (uint32_t)bytes_number(record, 16, 4),
        .compressed_size = bytes_number(record, 20, 4),
        .size = bytes_number(record, 24, 4),
        .attributes = (uint32_t)bytes_number(record, 38, 4),
        .offset = bytes_number(record, 42, 4),
    };
    widen(&entry, extra);
    return entry;
}

static struct zip_archive read_directory(struct zip_archive archive) {
    struct directory directory = find_directory(&archive);
    if (directory.count > ZIP_MOST_ENTRIES || directory.size > ZIP_LARGEST_DIRECTORY)
        fail("%s is over the limit of %d entries, or of %d MiB of names; split it", archive.name, ZIP_MOST_ENTRIES,
             ZIP_LARGEST_DIRECTORY / MEBIBYTE);
    if (directory.count > directory.size / ZIP_CENTRAL_SIZE)
        fail_damaged(&archive, "its directory is too short");
    struct bytes records = read_at(&archive, directory.shift + directory.offset, directory.size, NULL);
    archive.capacity = directory.count;
    archive.items = arena_allocate(archive.capacity * sizeof *archive.items);
    /* The size decides, not the count: old tools let that wrap at 65536. */
    for (uint64_t at = 0, room = directory.offset; at < records.size;) {
        struct zip_entry entry = read_entry(&archive, records, &at);
        if (entry.compressed_size > room || entry.offset > directory.offset)
            fail_damaged(&archive, "its entries overlap, or lie outside it");
        room -= entry.compressed_size;
        entry.offset += directory.shift;
        LIST_ADD(&archive, entry);
    }
    return archive;
}

struct zip_archive zip_open(const char *path) {
    struct zip_archive archive = {.name = path_native(path)};
    struct os_status status;
    if (!os_handle_open(&archive.file, path, &status))
        fail("cannot read %s: %s", archive.name, os_error());
    if (status.kind != OS_FILE)
        fail("%s is not a file; name a zip archive", archive.name);
    archive.size = status.size;
    return read_directory(archive);
}

struct zip_archive zip_parse(struct bytes bytes, const char *name) {
    return read_directory(
        (struct zip_archive){.name = name, .memory = {bytes.data ? bytes.data : "", bytes.size}, .size = bytes.size});
}

/* Windows keeps attributes of its own in the lowest bits of the mode, and some writers leave out the kind. */
static unsigned unix_mode(const struct zip_entry *entry) {
    enum { OWNER_READS = 0400 };
    unsigned mode = entry->attributes >> 16, kind = mode & ZIP_MODE_KIND;
    return kind == ZIP_MODE_FILE || kind == ZIP_MODE_DIRECTORY || (mode & OWNER_READS) ? mode : 0;
}

bool zip_is_directory(const struct zip_entry *entry) {
    return text_ends(entry->name, "/") || (unix_mode(entry) & ZIP_MODE_KIND) == ZIP_MODE_DIRECTORY ||
           (!unix_mode(entry) && (entry->attributes & ZIP_DOS_DIRECTORY));
}

bool zip_is_link(const struct zip_entry *entry) {
    return (unix_mode(entry) & ZIP_MODE_KIND) == ZIP_MODE_LINK;
}

unsigned zip_mode(const struct zip_entry *entry) {
    return unix_mode(entry) & 0777 ? unix_mode(entry) & 0777 : 0777;
}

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
    fail_damaged(delivery->archive, text_format("%s %s", delivery->entry->name, cause));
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
    struct bytes header = read_at(archive, entry->offset, ZIP_LOCAL_SIZE, room);
    if (bytes_number(header, 0, 4) != ZIP_LOCAL_SIGNATURE)
        fail_entry(&delivery, "has no header");
    uint64_t start = entry->offset + ZIP_LOCAL_SIZE + bytes_number(header, 26, 2) + bytes_number(header, 28, 2);
    z_stream *stream = entry->method == ZIP_DEFLATED ? reset_inflater() : NULL;
    for (uint64_t done = 0; done < entry->compressed_size; done += PIECE_SIZE) {
        uint64_t left = entry->compressed_size - done;
        struct bytes piece = read_at(archive, start + done, left < PIECE_SIZE ? left : PIECE_SIZE, room);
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

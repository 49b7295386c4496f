#include "support/formats/zip_writer.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"

#include <string.h>

/* Versions and the date are those of Bazel's zipper, so that a small archive is the same from either. */
enum {
    PENDING_CAPACITY = 256 * KIBIBYTE,
    MADE_ON_UNIX = 3 << 8,
    VERSION_PLAIN = 10,
    VERSION_ZIP64 = 45,
    JANUARY_2010 = (2010 - 1980) << 25 | 1 << 21 | 1 << 16,
};

static void check(const struct zip_writer *writer, bool written) {
    if (!written)
        fail("cannot write %s: %s; any earlier archive is as it was", path_native(writer->path), os_error());
}

struct zip_writer zip_writer_open(const char *path) {
    enum os_kind kind = os_stat(path).kind;
    if (kind != OS_MISSING && kind != OS_FILE)
        fail("%s is not a file; name the archive before its entries", path_native(path));
    struct zip_writer writer = {.path = path, .staged = file_stage(path), .pending = arena_allocate(PENDING_CAPACITY)};
    check(&writer, os_handle_create(&writer.file, writer.staged, 0666));
    return writer;
}

void zip_writer_seek(struct zip_writer *writer, uint64_t position) {
    check(writer, os_handle_write(writer->file, writer->position - writer->pending_size, writer->pending,
                                  writer->pending_size));
    writer->pending_size = 0;
    writer->position = position;
}

void zip_writer_add(struct zip_writer *writer, const void *data, size_t size) {
    if (size > PENDING_CAPACITY - writer->pending_size)
        zip_writer_seek(writer, writer->position);
    if (size >= PENDING_CAPACITY) {
        check(writer, os_handle_write(writer->file, writer->position, data, size));
    } else {
        memcpy(writer->pending + writer->pending_size, data, size);
        writer->pending_size += size;
    }
    writer->position += size;
}

/* A number that does not fit is written as all ones, which sends the reader to the Zip64 record. */
static void add_number(struct zip_writer *writer, uint64_t number, size_t width) {
    unsigned char bytes[8];
    if (width < 8 && number >> (8 * width))
        number = UINT64_MAX;
    for (size_t i = 0; i < width; i++)
        bytes[i] = (unsigned char)(number >> (8 * i));
    zip_writer_add(writer, bytes, width);
}

static bool is_wide(uint64_t number) {
    return number >= UINT32_MAX;
}

/* The Zip64 field has both sizes or neither, and in the directory the offset if need be. */
static size_t wide_numbers(const struct zip_entry *entry, bool central) {
    return (is_wide(entry->size) ? 2U : 0U) + (central && is_wide(entry->offset));
}

/* What the local header and the directory's record have in common. */
static void add_description(struct zip_writer *writer, const struct zip_entry *entry, bool central) {
    size_t wide = wide_numbers(entry, central);
    add_number(writer, wide_numbers(entry, true) ? VERSION_ZIP64 : VERSION_PLAIN, 2);
    add_number(writer, !encoding_is_ascii(entry->name) && encoding_is_utf8(entry->name) ? ZIP_FLAG_UTF8 : 0, 2);
    add_number(writer, entry->method, 2);
    add_number(writer, JANUARY_2010, 4);
    add_number(writer, entry->crc, 4);
    add_number(writer, is_wide(entry->size) ? UINT32_MAX : entry->compressed_size, 4);
    add_number(writer, entry->size, 4);
    add_number(writer, strlen(entry->name), 2);
    add_number(writer, wide ? 4 + 8 * wide : 0, 2);
}

static void add_name_and_extra(struct zip_writer *writer, const struct zip_entry *entry, bool central) {
    zip_writer_add(writer, entry->name, strlen(entry->name));
    if (!wide_numbers(entry, central))
        return;
    add_number(writer, ZIP_EXTRA_ZIP64, 2);
    add_number(writer, 8 * wide_numbers(entry, central), 2);
    if (is_wide(entry->size)) {
        add_number(writer, entry->size, 8);
        add_number(writer, entry->compressed_size, 8);
    }
    if (central && is_wide(entry->offset))
        add_number(writer, entry->offset, 8);
}

void zip_writer_add_header(struct zip_writer *writer, const struct zip_entry *entry) {
    add_number(writer, ZIP_LOCAL_SIGNATURE, 4);
    add_description(writer, entry, false);
    add_name_and_extra(writer, entry, false);
}

static void add_central_record(struct zip_writer *writer, const struct zip_entry *entry) {
    add_number(writer, ZIP_CENTRAL_SIGNATURE, 4);
    add_number(writer, MADE_ON_UNIX | (wide_numbers(entry, true) ? VERSION_ZIP64 : 0), 2);
    add_description(writer, entry, true);
    add_number(writer, 0, 6); /* no comment, the first disk, no internal attributes */
    add_number(writer, entry->attributes, 4);
    add_number(writer, entry->offset, 4);
    add_name_and_extra(writer, entry, true);
}

static void add_end64(struct zip_writer *writer, uint64_t count, uint64_t start, uint64_t end) {
    add_number(writer, ZIP_END64_SIGNATURE, 4);
    add_number(writer, ZIP_END64_SIZE - 12, 8);
    add_number(writer, MADE_ON_UNIX | VERSION_ZIP64, 2);
    add_number(writer, VERSION_ZIP64, 2);
    add_number(writer, 0, 8); /* two disk numbers */
    add_number(writer, count, 8);
    add_number(writer, count, 8);
    add_number(writer, end - start, 8);
    add_number(writer, start, 8);

    add_number(writer, ZIP_LOCATOR_SIGNATURE, 4);
    add_number(writer, 0, 4);
    add_number(writer, end, 8);
    add_number(writer, 1, 4); /* disks */
}

void zip_writer_finish(struct zip_writer *writer, const struct zip_entry *entries, size_t count) {
    uint64_t start = writer->position;
    for (size_t i = 0; i < count; i++)
        add_central_record(writer, &entries[i]);
    uint64_t end = writer->position;
    if (count >= UINT16_MAX || is_wide(end))
        add_end64(writer, count, start, end);
    add_number(writer, ZIP_END_SIGNATURE, 4);
    add_number(writer, 0, 4); /* two disk numbers */
    add_number(writer, count, 2);
    add_number(writer, count, 2);
    add_number(writer, end - start, 4);
    add_number(writer, start, 4);
    add_number(writer, 0, 2); /* no comment */

    zip_writer_seek(writer, writer->position);
    check(writer, os_handle_resize(writer->file, writer->position) && os_handle_keep(writer->file, writer->staged));
    file_commit(writer->staged, writer->path);
}

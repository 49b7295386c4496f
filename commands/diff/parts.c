/* Fields, and the parts of files that hold other files: static libraries, fat binaries and zip archives. */
#include "commands/diff/parts.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/ar.h"
#include "support/formats/fatbin.h"
#include "support/formats/zip_reader.h"

#include <stdlib.h>
#include <time.h>

void parts_add_packed(struct parts *parts, struct part part, void (*unpack)(void *part), const void *source,
                      uint64_t size, uint32_t crc) {
    part.bytes = bytes_of_text(text_format("%llu bytes, CRC %08x", (unsigned long long)size, crc));
    part.unpack = unpack;
    part.source = source;
    part.size = size;
    LIST_ADD(parts, part);
}

void parts_add_field(struct parts *parts, const char *name, enum cause cause, const char *value) {
    LIST_ADD(parts, (struct part){.name = name,
                                  .cause = cause,
                                  .bytes = bytes_of_text(value),
                                  .value = value,
                                  .derived = cause == CAUSE_CHECKSUM});
}

const char *parts_time(uint64_t seconds) {
    char text[40];
    const struct tm *date = seconds && seconds <= UINT32_MAX ? gmtime(&(time_t){(time_t)seconds}) : NULL;
    if (!date || !strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", date))
        return text_format("%llu", (unsigned long long)seconds);
    return text_concat(text, "");
}

bool parts_is_hash(uint64_t seconds) {
    enum { DAY = 24 * 60 * 60 };
    return seconds > INT32_MAX && seconds > (uint64_t)time(NULL) + DAY;
}

const char *parts_hexadecimal(struct bytes bytes) {
    enum { MOST_BYTES = 64 };
    struct buffer text = {0};
    for (size_t i = 0; i < bytes.size && i < MOST_BYTES; i++)
        buffer_format(&text, "%02x", (unsigned char)bytes.data[i]);
    return buffer_text(&text);
}

const char *parts_pdb_signature(struct bytes guid, uint64_t age) {
    return text_format("{%08x-%04x-%04x-%s-%s} age %u", (unsigned)bytes_number(guid, 0, 4),
                       (unsigned)bytes_number(guid, 4, 2), (unsigned)bytes_number(guid, 6, 2),
                       parts_hexadecimal(bytes_slice(guid, 8, 2)), parts_hexadecimal(bytes_slice(guid, 10, 6)),
                       (unsigned)age);
}

static void add_ar_member(struct parts *parts, const struct ar *ar) {
    const char *name = ar->kind == AR_NAMES ? "table of names" : "table of symbols";
    bool is_table = ar->kind == AR_NAMES || ar->kind == AR_SYMBOLS;
    if (!is_table) {
        const char *whole = ar_field(ar, AR_NAME);
        name = path_name(text_replace(whole, "\\", "/"));
        parts_add_field(parts, text_concat(name, " > member's name"), CAUSE_PATH, whole);
    }
    const char *place = text_concat(name, " > member's header");
    uint64_t stamp = strtoull(ar_field(ar, AR_TIME), NULL, 10); /* lib.exe copies that of the object */
    parts_add_field(parts, place, parts_is_hash(stamp) ? CAUSE_CHECKSUM : CAUSE_TIMESTAMP,
                    parts_is_hash(stamp) ? text_format("%llx", (unsigned long long)stamp) : parts_time(stamp));
    parts_add_field(
        parts, place, CAUSE_METADATA,
        text_format("owner %s:%s, mode %s", ar_field(ar, AR_OWNER), ar_field(ar, AR_GROUP), ar_field(ar, AR_MODE)));
    LIST_ADD(parts, (struct part){.name = name, .cause = CAUSE_MEMBER, .bytes = ar->contents, .derived = is_table});
}

bool parts_of_ar(struct parts *parts, struct bytes file) {
    struct ar ar = {.file = file};
    while (parts->count < PARTS_MOST && ar_next(&ar)) {
        add_ar_member(parts, &ar);
        allowance_touch(parts->allowance, ar.contents.size);
    }
    return ar.finished;
}

bool parts_of_fatbin(struct parts *parts, struct bytes file) {
    struct fatbin_images images = fatbin_read(file, &parts->allowance->budget);
    LIST_FOR_EACH(image, images) {
        const char *size = image->compressed ? text_format("%zu compressed bytes", image->contents.size) : NULL;
        LIST_ADD(parts,
                 (struct part){text_concat(image->name, " header"), CAUSE_BYTES, image->header, .derived = true});
        LIST_ADD(parts, (struct part){image->name, CAUSE_SECTION, image->contents, size, .derived = image->compressed});
    }
    return images.count > 0;
}

static const char *dos_time(uint32_t time) {
    return text_format("%u-%02u-%02u %02u:%02u:%02u", 1980 + (time >> 25), time >> 21 & 15, time >> 16 & 31,
                       time >> 11 & 31, time >> 5 & 63, (time & 31) * 2);
}

static void parse_zip(void *context) {
    struct zip_archive *archive = context;
    *archive = zip_parse(archive->memory, "the archive");
}

struct zip_member {
    const struct zip_archive *archive;
    const struct zip_entry *entry;
};

static void unzip(void *context) {
    struct part *part = context;
    const struct zip_member *member = part->source;
    part->bytes = zip_read(member->archive, member->entry, part->size);
}

bool parts_of_zip(struct parts *parts, struct bytes file) {
    uint64_t signature = bytes_number(file, 0, 4);
    /* Bazel's Python programs are a zip archive behind a script. */
    if (signature != ZIP_LOCAL_SIGNATURE && signature != ZIP_END_SIGNATURE &&
        bytes_number(file, 0, 2) != ('#' | '!' << 8))
        return false;
    struct zip_archive *archive = arena_allocate(sizeof *archive);
    archive->memory = file;
    if (fail_catch(parse_zip, archive) || archive->count > PARTS_MOST / 3)
        return false;
    LIST_FOR_EACH(entry, *archive) {
        const char *place = text_concat(entry->name, " > member's header");
        parts_add_field(parts, place, CAUSE_TIMESTAMP, dos_time(entry->time));
        parts_add_field(parts, place, CAUSE_METADATA,
                        text_format("mode %o, %s", zip_mode(entry), entry->method ? "compressed" : "stored"));
        struct zip_member member = {archive, entry};
        parts_add_packed(parts, (struct part){.name = entry->name, .cause = CAUSE_MEMBER}, unzip,
                         arena_grow(&member, sizeof member, sizeof member), entry->size, entry->crc);
    }
    return true;
}

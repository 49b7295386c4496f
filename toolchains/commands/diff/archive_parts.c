/* Static libraries, as ar, llvm-lib and lib.exe write them, and zip archives. */
#include "toolchains/commands/diff/parts.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { AR_MAGIC_SIZE = 8, AR_HEADER_SIZE = 60, LONGEST_MEMBER_NAME = 4096 };

static const char *header_field(struct bytes header, size_t offset, size_t size) {
    return text_trim(text_copy(header.data + offset, size));
}

/* "/123" is an offset into the table of long names, where GNU ends each with "/\n" and Microsoft with a NUL. */
static const char *member_name(const char *field, struct bytes long_names) {
    unsigned long long at;
    if (field[0] == '/' && text_to_number(field + 1, &at) && at < long_names.size) {
        size_t size = 0;
        while (at + size < long_names.size && size < LONGEST_MEMBER_NAME && !strchr("\n", long_names.data[at + size]))
            size++;
        field = text_copy(long_names.data + at, size);
    }
    return text_ends(field, "/") ? text_copy(field, strlen(field) - 1) : field;
}

static void add_ar_member(struct parts *parts, struct bytes header, struct bytes contents, struct bytes *long_names) {
    const char *field = header_field(header, 0, 16), *name;
    bool is_table = text_among(field, "/ // /SYM64/ /<ECSYMBOLS>/");
    if (text_equal(field, "//"))
        *long_names = contents;
    if (is_table) {
        name = text_equal(field, "//") ? "table of names" : "table of symbols";
    } else {
        const char *whole = member_name(field, *long_names);
        name = path_name(text_replace(whole, "\\", "/"));
        parts_add_field(parts, text_concat(name, " > member's name"), CAUSE_PATH, whole);
    }
    const char *place = text_concat(name, " > member's header");
    parts_add_field(parts, place, CAUSE_TIMESTAMP, parts_time(strtoull(header_field(header, 16, 12), NULL, 10)));
    parts_add_field(parts, place, CAUSE_METADATA,
                    text_format("owner %s:%s, mode %s", header_field(header, 28, 6), header_field(header, 34, 6),
                                header_field(header, 40, 8)));
    LIST_ADD(parts, (struct part){.name = name, .cause = CAUSE_MEMBER, .bytes = contents, .derived = is_table});
}

bool parts_of_ar(struct parts *parts, struct bytes file) {
    if (file.size < AR_MAGIC_SIZE || memcmp(file.data, "!<arch>\n", AR_MAGIC_SIZE) != 0)
        return false;
    struct bytes long_names = {0};
    for (uint64_t at = AR_MAGIC_SIZE; at < file.size;) {
        struct bytes header = bytes_slice(file, at, AR_HEADER_SIZE), contents;
        unsigned long long size;
        if (!header.data || parts->count > PARTS_MOST || !text_to_number(header_field(header, 48, 10), &size) ||
            !(contents = bytes_slice(file, at + AR_HEADER_SIZE, size)).data)
            return false;
        add_ar_member(parts, header, contents, &long_names);
        at += AR_HEADER_SIZE + size + size % 2;
    }
    return true;
}

static const char *dos_time(uint32_t time) {
    return text_format("%u-%02u-%02u %02u:%02u:%02u", 1980 + (time >> 25), time >> 21 & 15, time >> 16 & 31,
                       time >> 11 & 31, time >> 5 & 63, (time & 31) * 2);
}

static void parse_zip(void *context) {
    struct zip_archive *archive = context;
    *archive = zip_parse(archive->memory, "the archive");
}

bool parts_of_zip(struct parts *parts, struct bytes file) {
    uint64_t signature = bytes_number(file, 0, 4);
    /* Bazel's Python programs are a zip archive behind a script. */
    if (signature != ZIP_LOCAL_SIGNATURE && signature != ZIP_END_SIGNATURE &&
        bytes_number(file, 0, 2) != ('#' | '!' << 8))
        return false;
    struct zip_archive *archive = arena_allocate(sizeof *archive);
    archive->memory = file;
    if (fail_catch(parse_zip, archive) || archive->count > PARTS_MOST)
        return false;
    LIST_FOR_EACH(entry, *archive) {
        const char *place = text_concat(entry->name, " > member's header");
        parts_add_field(parts, place, CAUSE_TIMESTAMP, dos_time(entry->time));
        parts_add_field(parts, place, CAUSE_METADATA,
                        text_format("mode %o, %s", zip_mode(entry), entry->method ? "compressed" : "stored"));
        const char *identity = text_format("%llu bytes, CRC %08x", (unsigned long long)entry->size, entry->crc);
        LIST_ADD(parts, (struct part){.name = entry->name,
                                      .cause = CAUSE_MEMBER,
                                      .bytes = bytes_of_text(identity),
                                      .archive = archive,
                                      .entry = entry});
    }
    return true;
}

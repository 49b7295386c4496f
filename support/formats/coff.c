/* The COFF header and its tables, which objects and PE images share, after Microsoft's "PE Format". */
#include "support/formats/coff.h"

#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/ar.h"
#include "support/formats/binary_readers.h"
#include "support/formats/bitcode.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { SECTION_SIZE = 40, SECTION_EXECUTES = 0x20000000, CLASS_EXTERNAL = 2, LTCG_HEADER_SIZE = 32 };

/* Where each header has its fields. */
static const struct layout {
    unsigned size, machine, stamp, section_count, count_width, symbols, symbol_size;
} plain = {COFF_HEADER_SIZE, 0, 4, 2, 2, 8, 18}, big = {56, 6, 8, 44, 4, 48, 20};

struct object {
    enum binary_format format;
    const char *machine;
    uint64_t stamp_offset;
    struct bytes sections, symbols, names; /* a table that is not all in the file is empty */
    size_t symbol_size;
    uint64_t start; /* what the offsets of sections count from */
};

static struct object open_header(struct bytes file, uint64_t at, const struct layout *layout) {
    uint64_t machine = bytes_number(file, at + layout->machine, 2);
    uint64_t sections = at + layout->size + (layout == &plain ? bytes_number(file, at + 16, 2) : 0);
    uint64_t section_count = bytes_number(file, at + layout->section_count, layout->count_width);
    uint64_t symbols = bytes_number(file, at + layout->symbols, 4);
    uint64_t names = symbols + bytes_number(file, at + layout->symbols + 4, 4) * layout->symbol_size;
    return (struct object){
        .format = BINARY_COFF,
        .machine = machine == 0x8664   ? "x64"
                   : machine == 0x14C  ? "x86"
                   : machine == 0xAA64 ? "arm64"
                                       : "unknown",
        .stamp_offset = at + layout->stamp,
        .sections = bytes_slice(file, sections, section_count * SECTION_SIZE),
        .symbols = bytes_slice(file, symbols, names - symbols),
        .names = bytes_slice(file, names, bytes_number(file, names, 4)),
        .symbol_size = layout->symbol_size,
    };
}

static struct object open_object(struct bytes file) {
    const uint32_t not_plain = 0xFFFF0000, big_class = 0xD1BAA1C7, ltcg_class = 0x0CB3FE38;
    bool is_plain = bytes_number(file, 0, 4) != not_plain;
    if (!is_plain && !bytes_number(file, 4, 2) && file.size > COFF_HEADER_SIZE)
        return (struct object){.format = BINARY_IMPORT, .machine = "unknown", .stamp_offset = big.stamp};
    struct object object = open_header(file, 0, is_plain ? &plain : &big);
    if (!is_plain && bytes_number(file, 12, 4) == ltcg_class) { /* an object of cl's own code follows the header */
        struct object inner = open_header(bytes_slice(file, LTCG_HEADER_SIZE, file.size - LTCG_HEADER_SIZE), 0, &plain);
        return (struct object){BINARY_LTCG,    object.machine,       big.stamp,
                               inner.sections, .names = inner.names, .start = LTCG_HEADER_SIZE};
    }
    /* A plain object has no signature: a known machine, no optional header and a whole section table stand for one. */
    bool has_form = is_plain ? !bytes_number(file, 16, 2) : bytes_number(file, 12, 4) == big_class;
    return has_form && object.sections.data && !text_equal(object.machine, "unknown") ? object : (struct object){0};
}

/* A name of more than 8 bytes is "/OFFSET". */
static const char *section_name(const struct object *object, uint64_t row) {
    const char *name = bytes_text(bytes_slice(object->sections, row, 8), 0);
    return *name == '/' ? binary_name(object->names, strtoull(name + 1, NULL, 10)) : name;
}

bool coff_read(struct binary *binary, uint64_t image_header, uint64_t most_sections) {
    struct object object = image_header ? open_header(binary->file, image_header, &plain) : open_object(binary->file);
    if (object.format == BINARY_UNKNOWN)
        return false;
    binary->format = object.format;
    binary->machine = object.machine;
    binary->is_64_bit = !text_equal(object.machine, "x86");
    binary->stamp_offset = object.stamp_offset;
    binary->truncated = image_header && !object.sections.data;
    for (size_t row = 0; row < object.sections.size && row < most_sections * SECTION_SIZE; row += SECTION_SIZE) {
        uint64_t offset = bytes_number(object.sections, row + 20, 4);
        binary_add_section(binary, &binary->sections,
                           (struct binary_section){section_name(&object, row),
                                                   bytes_number(object.sections, row + 12, 4), object.start + offset,
                                                   offset ? bytes_number(object.sections, row + 16, 4) : 0});
    }
    return true;
}

static void scan_symbols(const struct object *object, struct coff_contents *contents) {
    for (size_t row = 0; row < object->sections.size; row += SECTION_SIZE)
        contents->has_dwarf |=
            object->sections.data[row] == '/' && text_equal(section_name(object, row), ".debug_info");
    size_t size = object->symbol_size;
    for (size_t at = 0; at < object->symbols.size; at += size * (1 + bytes_number(object->symbols, at + size - 1, 1))) {
        struct bytes symbol = bytes_slice(object->symbols, at, size);
        uint64_t number = bytes_number(symbol, 12, size - 16);
        bool common = number == 0 && bytes_number(symbol, 8, 4) != 0;
        struct bytes section = bytes_slice(object->sections, (number - 1) * SECTION_SIZE, SECTION_SIZE);
        if (bytes_number(symbol, size - 2, 1) != CLASS_EXTERNAL || !(section.data || common))
            continue;
        const char *name = bytes_number(symbol, 0, 4) ? bytes_text(bytes_slice(symbol, 0, 8), 0)
                                                      : bytes_text(object->names, bytes_number(symbol, 4, 4));
        LIST_ADD(contents, (struct coff_symbol){.name = text_concat(name, ""),
                                                .is_code = (bytes_number(section, 36, 4) & SECTION_EXECUTES) != 0});
    }
}

static void scan_directives(struct bytes text, struct coff_contents *contents) {
    struct strings directives =
        quoting_split(QUOTING_WINDOWS, bytes_text(text, bytes_number(text, 0, 3) == 0xBFBBEF ? 3 : 0));
    LIST_FOR_EACH(directive, directives) {
        const char *library = **directive ? text_after_any_case(*directive + 1, "defaultlib:") : NULL;
        if (library && *library)
            strings_add(&contents->libraries, library);
    }
}

static void scan_object(struct bytes file, const char *name, enum coff_wanted wanted, struct coff_contents *contents) {
    struct object object = open_object(file);
    struct bytes directives = {0};
    contents->is_x86 |= text_equal(object.machine, "x86");
    contents->has_bitcode |= bitcode_is(file);
    contents->has_ltcg |= object.format == BINARY_LTCG;
    bool opaque = bitcode_is(file) ? !bitcode_scan(file, wanted, contents, &directives) : object.format == BINARY_LTCG;
    if (opaque && !contents->opaque)
        contents->opaque = name;
    if (wanted == COFF_SYMBOLS) {
        scan_symbols(&object, contents);
        return;
    }
    if (directives.size)
        scan_directives(directives, contents);
    for (size_t row = 0; row < object.sections.size; row += SECTION_SIZE)
        if (memcmp(object.sections.data + row, ".drectve", 8) == 0)
            scan_directives(bytes_slice(file, object.start + bytes_number(object.sections, row + 20, 4),
                                        bytes_number(object.sections, row + 16, 4)),
                            contents);
}

static void scan(struct bytes file, const char *path, enum coff_wanted wanted, struct coff_contents *contents) {
    scan_object(file, path ? path : "an input", wanted, contents);
    size_t loose = contents->count;
    for (struct ar ar = {.file = file}; ar_next(&ar);) {
        bool outside = ar.kind == AR_THIN && path;
        struct bytes member = outside ? os_map(path_join(path_parent(path), ar_field(&ar, AR_NAME))) : ar.contents;
        if (outside || ar.kind == AR_FILE)
            scan_object(member, path ? path : "an input", wanted, contents);
        if (outside)
            os_unmap(member);
    }
    for (size_t i = loose; i < contents->count; i++)
        contents->items[i].in_archive = true;
}

void coff_scan(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents) {
    scan(file, NULL, wanted, contents);
}

void coff_scan_file(const char *path, enum coff_wanted wanted, struct coff_contents *contents) {
    struct bytes file = os_map(path);
    scan(file, path, wanted, contents);
    os_unmap(file);
}

/* PE, COFF and ELF: the fields that tools fill with times and hashes, the sections around them, and the rest. */
#include "commands/diff/parts.h"
#include "support/base/text.h"
#include "support/formats/binary.h"

static const char derived_sections[] =
    ".debug* .zdebug* .rel.* .rela.* .reloc .symtab .strtab .shstrtab .dynsym .dynstr .gnu.hash .hash .dynamic .group "
    ".gnu_debuglink .buildid .chks64 .eh_frame* .pdata .llvm_* .nv_debug* .nv.rel* .nv.merc.*debug*";

struct range {
    uint64_t offset, size;
};

struct cutting {
    struct parts *parts;
    struct bytes file;
    LIST_OF(struct range); /* of the fields */
};

enum { MOST_FIELDS = 4096, LTCG_INNER_STAMP = 36 };

static int by_offset(const void *a, const void *b) {
    uint64_t first = ((const struct range *)a)->offset, second = ((const struct range *)b)->offset;
    return (first > second) - (first < second);
}

static void cut_field(struct cutting *cutting, struct range range, const char *name, enum cause cause,
                      const char *value) {
    if (!range.offset || !bytes_slice(cutting->file, range.offset, range.size).data || cutting->count == MOST_FIELDS)
        return;
    LIST_ADD(cutting, range);
    parts_add_field(cutting->parts, name, cause, value);
}

static void cut_hash(struct cutting *cutting, struct range range, const char *name) {
    cut_field(cutting, range, name, CAUSE_CHECKSUM,
              parts_hexadecimal(bytes_slice(cutting->file, range.offset, range.size)));
}

/* With /Brepro, cl and the linkers write a hash of the file in place of each time. */
static void cut_stamp(struct cutting *cutting, uint64_t offset, const char *name, bool is_hash) {
    if (is_hash || parts_is_hash(bytes_number(cutting->file, offset, 4)))
        cut_hash(cutting, (struct range){offset, 4}, name);
    else
        cut_field(cutting, (struct range){offset, 4}, name, CAUSE_TIMESTAMP,
                  parts_time(bytes_number(cutting->file, offset, 4)));
}

/* Before a PE's header, Microsoft's link counts the objects from each build of each tool, masked by a checksum. */
static void cut_rich_header(struct cutting *cutting, const struct binary *binary) {
    enum { START = 0x80, FIRST_ROW = START + 16, ROW_SIZE = 8, RICH = 0x68636952, LONGEST = 1024 };
    struct bytes stub = bytes_slice(binary->file, 0, binary->format == BINARY_PE ? binary->stamp_offset : 0);
    uint64_t end = FIRST_ROW;
    while (end < LONGEST && bytes_number(stub, end, 4) != RICH)
        end += ROW_SIZE;
    if (end >= LONGEST)
        return;
    struct strings builds = {0};
    for (uint64_t row = FIRST_ROW, mask = bytes_number(stub, end + 4, 4); row < end; row += ROW_SIZE)
        strings_add_new(&builds, text_format("%u", (unsigned)((bytes_number(stub, row, 4) ^ mask) & 0xFFFF)));
    strings_sort(&builds);
    parts_add_field(cutting->parts, "Rich header", CAUSE_SECTION,
                    text_concat("tools of the builds ", strings_join(builds, ", ")));
}

static void cut_windows_fields(struct cutting *cutting, const struct binary *binary) {
    bool hashed = false;
    LIST_FOR_EACH(entry, binary->debug)
        hashed |= entry->type == BINARY_DEBUG_REPRO;
    cut_stamp(cutting, binary->stamp_offset, "file header", hashed);
    if (binary->format == BINARY_LTCG)
        cut_stamp(cutting, LTCG_INNER_STAMP, "file header", false);
    cut_rich_header(cutting, binary);
    cut_stamp(cutting, binary->export_stamp_offset, "export table", hashed);
    cut_hash(cutting, (struct range){binary->checksum_offset, 4}, "optional header");
    LIST_FOR_EACH(entry, binary->debug) {
        cut_stamp(cutting, entry->stamp_offset, "debug directory", hashed);
        cut_hash(cutting, (struct range){entry->stamp_offset + 12, 12}, "debug directory's layout");
        if (entry->type == BINARY_DEBUG_REPRO)
            cut_hash(cutting, (struct range){entry->offset, entry->size}, "/Brepro hash");
        if (!entry->pdb)
            continue;
        cut_field(cutting, (struct range){entry->offset + 4, 20}, "CodeView record", CAUSE_PDB_SIGNATURE,
                  parts_pdb_signature(bytes_slice(binary->file, entry->offset + 4, 16),
                                      bytes_number(binary->file, entry->offset + 20, 4)));
        cut_field(cutting, (struct range){entry->offset + 24, entry->size - 24}, "name of the PDB", CAUSE_PATH,
                  entry->pdb);
    }
}

static uint64_t read_leb128(struct bytes bytes, uint64_t *at) {
    uint64_t number = 0, byte = 0x80;
    for (unsigned shift = 0; (byte & 0x80) && shift < 64; shift += 7) {
        byte = bytes_number(bytes, (*at)++, 1);
        number |= (byte & 0x7F) << shift;
    }
    return number;
}

static bool skip_name(struct bytes bytes, uint64_t *at) {
    uint64_t start = *at;
    while (bytes_number(bytes, (*at)++, 1))
        continue;
    return *at > start + 1;
}

/* Up to DWARF 4, a line table may give the time of each source, and that of ptxas does. */
static void cut_source_times(struct cutting *cutting, const struct binary_section *section) {
    struct bytes table = bytes_slice(cutting->file, section->offset, section->size);
    uint64_t version = bytes_number(table, 4, 2), at = version == 4 ? 15 : 14;
    if (version < 2 || version > 4)
        return;
    at += bytes_number(table, at, 1); /* the lengths of the opcodes */
    while (skip_name(table, &at))     /* the directories */
        continue;
    while (skip_name(table, &at) && cutting->count < MOST_FIELDS) {
        read_leb128(table, &at);
        uint64_t start = at, seconds = read_leb128(table, &at);
        cut_field(cutting, (struct range){section->offset + start, at - start}, ".debug_line > time of a source",
                  CAUSE_TIMESTAMP, parts_time(seconds));
        read_leb128(table, &at);
    }
}

static void cut_elf_fields(struct cutting *cutting, const struct binary *binary) {
    enum { NOTE_HEADER_SIZE = 16 };
    bool has_lines = false;
    LIST_FOR_EACH(section, binary->sections) {
        if (text_equal(section->name, ".note.gnu.build-id") && section->size > NOTE_HEADER_SIZE)
            cut_hash(cutting, (struct range){section->offset + NOTE_HEADER_SIZE, section->size - NOTE_HEADER_SIZE},
                     "build ID");
        if (!has_lines && (has_lines = text_equal(section->name, ".debug_line")))
            cut_source_times(cutting, section);
    }
}

/* Adds the bytes from `start` to `end` under one name, in as many pieces as the fields leave. */
static void add_around_fields(struct cutting *cutting, struct part part, uint64_t start, uint64_t end) {
    LIST_FOR_EACH(field, *cutting)
        if (field->offset >= start && field->offset + field->size <= end) {
            part.bytes = bytes_slice(cutting->file, start, field->offset - start);
            LIST_ADD(cutting->parts, part);
            start = field->offset + field->size;
        }
    part.bytes = bytes_slice(cutting->file, start, end - start);
    LIST_ADD(cutting->parts, part);
}

static void add_sections(struct cutting *cutting, const struct binary *binary) {
    struct {
        LIST_OF(struct range);
    } covered = {0};
    uint64_t room = cutting->file.size; /* sections that overlap must not multiply the work */
    LIST_FOR_EACH(section, binary->sections) {
        if (!section->size || section->size > room)
            continue;
        room -= section->size;
        struct part part = {.name = section->name,
                            .cause = CAUSE_SECTION,
                            .derived = text_matches_any(section->name, derived_sections)};
        add_around_fields(cutting, part, section->offset, section->offset + section->size);
        LIST_ADD(&covered, (struct range){section->offset, section->size});
    }
    LIST_SORT(covered, by_offset);
    struct part rest = {.name = "headers and relocations", .cause = CAUSE_BYTES, .derived = true};
    uint64_t at = 0;
    LIST_FOR_EACH(range, covered) {
        if (range->offset > at)
            add_around_fields(cutting, rest, at, range->offset);
        at = range->offset + range->size > at ? range->offset + range->size : at;
    }
    rest.name = binary->format == BINARY_ELF ? "section table" : "symbol table";
    add_around_fields(cutting, rest, at, cutting->file.size);
}

bool parts_of_binary(struct parts *parts, struct bytes file) {
    struct binary binary = binary_read(file);
    if (binary.format == BINARY_UNKNOWN)
        return false;
    struct cutting cutting = {.parts = parts, .file = file};
    if (binary.format == BINARY_IMPORT)
        cut_stamp(&cutting, binary.stamp_offset, "import header", false);
    else if (binary.format == BINARY_ELF)
        cut_elf_fields(&cutting, &binary);
    else
        cut_windows_fields(&cutting, &binary);
    LIST_SORT(cutting, by_offset);
    add_sections(&cutting, &binary);
    return true;
}

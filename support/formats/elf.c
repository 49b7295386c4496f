/* Little-endian ELF, after the System V ABI. What a loader needs is read from the segments, as the loader does. */
#include "support/base/text.h"
#include "support/formats/binary_readers.h"

enum { SEGMENT_LOAD = 1, SEGMENT_DYNAMIC = 2, SEGMENT_INTERPRETER = 3, SECTION_WITHOUT_BYTES = 8, TYPE_SHARED = 3 };
enum {
    TAG_NEEDED = 1,
    TAG_STRINGS = 5,
    TAG_SONAME = 14,
    TAG_RPATH = 15,
    TAG_RUNPATH = 29,
    TAG_VERSION_NEEDS = 0x6FFFFFFE
};
enum { MOST_SEGMENTS = 1024, MOST_TAGS = 4096 };

/* Where the fields that move with the word size are. */
struct layout {
    size_t word;
    unsigned header_size, segments, sections, segment_size;
    unsigned segment_offset, segment_address, segment_bytes;
    unsigned section_address, section_offset, section_bytes, section_link;
    unsigned symbol_size, symbol_value, symbol_type, symbol_section;
};

static const struct layout layouts[] = {
    {4, 52, 28, 32, 42, 4, 8, 16, 12, 16, 20, 24, 16, 4, 12, 14},
    {8, 64, 32, 40, 54, 8, 16, 32, 16, 24, 32, 40, 24, 8, 4, 6},
};

static const struct layout *layout_of(const struct binary *binary) {
    return &layouts[binary->is_64_bit];
}

static uint64_t word_at(const struct binary *binary, struct bytes bytes, uint64_t offset) {
    return bytes_number(bytes, offset, layout_of(binary)->word);
}

/* The header ends with five 16-bit numbers: the size and count of each table's rows, and the section of names. */
enum count { SEGMENT_ROW_SIZE, SEGMENT_COUNT, SECTION_ROW_SIZE, SECTION_COUNT, NAMES_SECTION };

static uint64_t header_count(const struct binary *binary, enum count which) {
    return bytes_number(binary->file, layout_of(binary)->segment_size + 2 * which, 2);
}

static struct bytes table_row(const struct binary *binary, unsigned table_field, enum count row_size, uint64_t index) {
    uint64_t table = word_at(binary, binary->file, table_field), size = header_count(binary, row_size);
    if (!table || !size || table > binary->file.size)
        return (struct bytes){0};
    return bytes_slice(binary->file, table + index * size, size);
}

static struct bytes section_row(const struct binary *binary, uint64_t index) {
    return table_row(binary, layout_of(binary)->sections, SECTION_ROW_SIZE, index);
}

static void read_sections(struct binary *binary) {
    const struct layout *layout = layout_of(binary);
    uint64_t count = header_count(binary, SECTION_COUNT), names_index = header_count(binary, NAMES_SECTION);
    /* Numbers too large for the header are kept in the first row. */
    if (!count)
        count = word_at(binary, section_row(binary, 0), layout->section_bytes);
    if (names_index == 0xFFFF)
        names_index = bytes_number(section_row(binary, 0), layout->section_link, 4);
    struct bytes names_row = section_row(binary, names_index);
    struct bytes names = bytes_slice(binary->file, word_at(binary, names_row, layout->section_offset),
                                     word_at(binary, names_row, layout->section_bytes));
    for (uint64_t i = 1; i < count && i <= BINARY_MOST_ENTRIES; i++) {
        struct bytes row = section_row(binary, i);
        if (!row.data)
            return;
        bool has_bytes = bytes_number(row, 4, 4) != SECTION_WITHOUT_BYTES;
        binary_add_section(binary, &binary->sections,
                           (struct binary_section){
                               .name = binary_name(names, bytes_number(row, 0, 4)),
                               .address = word_at(binary, row, layout->section_address),
                               .offset = word_at(binary, row, layout->section_offset),
                               .size = has_bytes ? word_at(binary, row, layout->section_bytes) : 0,
                           });
    }
}

/* Returns the dynamic segment. */
static struct bytes read_segments(struct binary *binary) {
    const struct layout *layout = layout_of(binary);
    struct bytes dynamic = {0};
    for (uint64_t i = 0; i < header_count(binary, SEGMENT_COUNT) && i < MOST_SEGMENTS; i++) {
        struct bytes row = table_row(binary, layout->segments, SEGMENT_ROW_SIZE, i);
        struct binary_section segment = {.name = "",
                                         .address = word_at(binary, row, layout->segment_address),
                                         .offset = word_at(binary, row, layout->segment_offset),
                                         .size = word_at(binary, row, layout->segment_bytes)};
        uint64_t type = bytes_number(row, 0, 4);
        if (type == SEGMENT_LOAD)
            binary_add_section(binary, &binary->loaded, segment);
        else if (type == SEGMENT_DYNAMIC)
            dynamic = bytes_slice(binary->file, segment.offset, segment.size);
        else if (type == SEGMENT_INTERPRETER)
            binary->interpreter = binary_name(binary->file, segment.offset);
    }
    return dynamic;
}

static struct strings tag_names(const struct binary *binary, struct bytes dynamic, struct bytes strings, uint64_t tag) {
    size_t word = layout_of(binary)->word;
    struct strings names = {0};
    for (uint64_t i = 0; i < MOST_TAGS && word_at(binary, dynamic, i * 2 * word); i++)
        if (word_at(binary, dynamic, i * 2 * word) == tag) {
            const char *name = binary_name(strings, word_at(binary, dynamic, (i * 2 + 1) * word));
            if (*name)
                strings_add(&names, name);
        }
    return names;
}

static struct strings path_list(struct strings values) {
    return values.count ? text_split(values.items[0], ":") : values;
}

/* The bytes at the address that a tag gives. */
static struct bytes tag_table(const struct binary *binary, struct bytes dynamic, uint64_t tag) {
    size_t word = layout_of(binary)->word;
    for (uint64_t i = 0; i < MOST_TAGS && word_at(binary, dynamic, i * 2 * word); i++)
        if (word_at(binary, dynamic, i * 2 * word) == tag)
            return binary_at(binary, word_at(binary, dynamic, (i * 2 + 1) * word));
    return (struct bytes){0};
}

static struct strings versioned_imports(struct bytes needs, struct bytes strings) {
    enum { ROW_SIZE = 16 };
    struct strings names = {0};
    for (uint64_t row = 0, step = 1; step && row + ROW_SIZE <= needs.size && names.count < MOST_TAGS; row += step) {
        strings_add(&names, binary_name(strings, bytes_number(needs, row + 4, 4)));
        step = bytes_number(needs, row + 12, 4);
    }
    return names;
}

static void read_dynamic(struct binary *binary, struct bytes dynamic) {
    struct bytes strings = tag_table(binary, dynamic, TAG_STRINGS);
    binary->versioned_imports = versioned_imports(tag_table(binary, dynamic, TAG_VERSION_NEEDS), strings);
    binary->imports = tag_names(binary, dynamic, strings, TAG_NEEDED);
    binary->rpath = path_list(tag_names(binary, dynamic, strings, TAG_RPATH));
    binary->runpath = path_list(tag_names(binary, dynamic, strings, TAG_RUNPATH));
    struct strings sonames = tag_names(binary, dynamic, strings, TAG_SONAME);
    binary->soname = sonames.count ? sonames.items[0] : NULL;
}

bool elf_read(struct binary *binary) {
    enum { MAGIC = 0x464C457F, LITTLE_ENDIAN_DATA = 1 };
    struct bytes file = binary->file;
    uint64_t class = bytes_number(file, 4, 1), machine = bytes_number(file, 18, 2);
    if (bytes_number(file, 0, 4) != MAGIC || class < 1 || class > 2 || bytes_number(file, 5, 1) != LITTLE_ENDIAN_DATA ||
        file.size < layouts[class - 1].header_size)
        return false;
    binary->format = BINARY_ELF;
    binary->is_64_bit = class == 2;
    binary->machine = machine == 62 ? "x64" : machine == 3 ? "x86" : machine == 183 ? "arm64" : "unknown";
    read_sections(binary);
    read_dynamic(binary, read_segments(binary));
    binary->is_library = bytes_number(file, 16, 2) == TYPE_SHARED && !binary->interpreter;
    return true;
}

static struct bytes section_named(const struct binary *binary, const char *name) {
    LIST_FOR_EACH(section, binary->sections)
        if (text_equal(section->name, name))
            return bytes_slice(binary->file, section->offset, section->size);
    return (struct bytes){0};
}

struct binary_exports elf_exports(const struct binary *binary) {
    enum { TYPE_MASK = 15, TYPE_FUNCTION = 2 };
    const struct layout *layout = layout_of(binary);
    struct bytes symbols = section_named(binary, ".dynsym"), names = section_named(binary, ".dynstr");
    struct binary_exports exports = {0};
    for (uint64_t row = 0; row + layout->symbol_size <= symbols.size && exports.count < BINARY_MOST_ENTRIES;
         row += layout->symbol_size)
        if (bytes_number(symbols, row + layout->symbol_section, 2) &&
            (bytes_number(symbols, row + layout->symbol_type, 1) & TYPE_MASK) == TYPE_FUNCTION)
            LIST_ADD(&exports, (struct binary_export){binary_name(names, bytes_number(symbols, row, 4)),
                                                      word_at(binary, symbols, row + layout->symbol_value)});
    return exports;
}

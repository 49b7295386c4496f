/* PE images and COFF objects, after Microsoft's "PE Format". */
#include "wrappers/base/text.h"
#include "wrappers/formats/binary_readers.h"

#include <string.h>

enum { FILE_HEADER_SIZE = 20, BIG_HEADER_SIZE = 56, SECTION_SIZE = 40, SYMBOL_SIZE = 18, BIG_SYMBOL_SIZE = 20 };
enum { MOST_IMAGE_SECTIONS = 1024, MOST_IMPORTS = 4096, MOST_DEBUG_ENTRIES = 64 };
enum directory { EXPORTS = 0, IMPORTS = 1, RESOURCES = 2, DEBUG_ENTRIES = 6, DELAYED_IMPORTS = 13 };

static const char *machine_name(uint64_t code) {
    return code == 0x8664 ? "x64" : code == 0x14C ? "x86" : code == 0xAA64 ? "arm64" : NULL;
}

static uint64_t offset_of(const struct binary *binary, struct bytes part) {
    return (uint64_t)(part.data - binary->file.data);
}

static uint64_t file_header_offset(struct bytes file) {
    return bytes_number(file, 0x3C, 4) + 4;
}

static uint64_t optional_header_offset(struct bytes file) {
    return file_header_offset(file) + FILE_HEADER_SIZE;
}

/* A name of more than 8 bytes is "/N", an offset into the strings that follow the symbols. */
static void read_sections(struct binary *binary, uint64_t table, uint64_t count, uint64_t strings) {
    for (uint64_t i = 0; i < count && i < BINARY_MOST_ENTRIES; i++) {
        struct bytes row = bytes_slice(binary->file, table + i * SECTION_SIZE, SECTION_SIZE);
        if (!row.data)
            return;
        struct binary_section section = {
            .name = bytes_text(bytes_slice(row, 0, 8), 0),
            .header_offset = offset_of(binary, row),
            .address = bytes_number(row, 12, 4),
            .offset = bytes_number(row, 20, 4),
        };
        section.size = section.offset ? bytes_number(row, 16, 4) : 0;
        unsigned long long name_offset = 0;
        if (section.name[0] == '/' && text_to_number(section.name + 1, &name_offset))
            section.name = binary_name(binary->file, strings + name_offset);
        binary_add_section(binary, &binary->sections, section);
    }
}

static void read_file_header(struct binary *binary, uint64_t header, uint64_t most_sections) {
    struct bytes file = binary->file;
    const char *machine = machine_name(bytes_number(file, header, 2));
    binary->machine = machine ? machine : "unknown";
    binary->stamp_offset = header + 4;
    uint64_t count = bytes_number(file, header + 2, 2);
    read_sections(binary, header + FILE_HEADER_SIZE + bytes_number(file, header + 16, 2),
                  count < most_sections ? count : most_sections,
                  bytes_number(file, header + 8, 4) + bytes_number(file, header + 12, 4) * SYMBOL_SIZE);
}

/* The address (`field` 0) or size (4) of a data directory. */
static uint64_t directory_field(const struct binary *binary, enum directory index, uint64_t field) {
    uint64_t table = optional_header_offset(binary->file) + (binary->is_64_bit ? 112 : 96);
    return index < bytes_number(binary->file, table - 4, 4) ? bytes_number(binary->file, table + index * 8 + field, 4)
                                                            : 0;
}

static struct bytes directory_bytes(const struct binary *binary, enum directory index) {
    uint64_t address = directory_field(binary, index, 0);
    return address ? binary_at(binary, address) : (struct bytes){0};
}

static struct strings read_imports(const struct binary *binary, enum directory index, uint64_t row_size,
                                   uint64_t name_field) {
    struct bytes table = directory_bytes(binary, index);
    struct strings names = {0};
    for (uint64_t i = 0; i < MOST_IMPORTS; i++) {
        uint64_t address = bytes_number(table, i * row_size + name_field, 4);
        if (!address)
            break;
        const char *name = binary_name(binary_at(binary, address), 0);
        if (*name)
            strings_add(&names, name);
    }
    return names;
}

static void read_debug_entries(struct binary *binary) {
    enum { ROW_SIZE = 28 };
    struct bytes table = directory_bytes(binary, DEBUG_ENTRIES);
    uint64_t count = directory_field(binary, DEBUG_ENTRIES, 4) / ROW_SIZE;
    for (uint64_t i = 0; i < count && i < MOST_DEBUG_ENTRIES; i++) {
        struct bytes row = bytes_slice(table, i * ROW_SIZE, ROW_SIZE);
        if (!row.data)
            return;
        struct binary_debug_entry entry = {.type = (uint32_t)bytes_number(row, 12, 4),
                                           .stamp_offset = offset_of(binary, row) + 4};
        struct bytes data = bytes_slice(binary->file, bytes_number(row, 24, 4), bytes_number(row, 16, 4));
        if (data.data) {
            entry.offset = offset_of(binary, data);
            entry.size = data.size;
            if (entry.type == BINARY_DEBUG_CODEVIEW && data.size > 24 && memcmp(data.data, "RSDS", 4) == 0)
                entry.pdb = binary_name(data, 24);
        }
        LIST_ADD(&binary->debug, entry);
    }
}

/* The offset of what a resource directory holds under `id`, or under its first entry for an `id` of 0; 0 if nothing. */
static uint64_t resource_child(struct bytes resources, uint64_t directory, uint64_t id) {
    uint64_t count = bytes_number(resources, directory + 12, 2) + bytes_number(resources, directory + 14, 2);
    for (uint64_t row = directory + 16; count--; row += 8)
        if (!id || bytes_number(resources, row, 4) == id)
            return bytes_number(resources, row + 4, 4) & 0x7FFFFFFF;
    return 0;
}

static const char *read_file_version(const struct binary *binary) {
    enum { VERSION_TYPE = 16, FIXED_INFO = 40 };
    struct bytes resources = directory_bytes(binary, RESOURCES);
    uint64_t node = resource_child(resources, 0, VERSION_TYPE);
    /* Below the type come the name and the language. */
    for (int level = 0; level < 2 && node; level++)
        node = resource_child(resources, node, 0);
    if (!node)
        return NULL;
    struct bytes info = bytes_slice(binary_at(binary, bytes_number(resources, node, 4)), FIXED_INFO, 16);
    if (bytes_number(info, 0, 4) != 0xFEEF04BD)
        return NULL;
    return text_format("%u.%u.%u.%u", (unsigned)bytes_number(info, 10, 2), (unsigned)bytes_number(info, 8, 2),
                       (unsigned)bytes_number(info, 14, 2), (unsigned)bytes_number(info, 12, 2));
}

bool pe_read(struct binary *binary) {
    enum { MZ = 0x5A4D, PE = 0x4550, IS_DLL = 0x2000, MAGIC_32 = 0x10B, MAGIC_64 = 0x20B };
    struct bytes file = binary->file;
    uint64_t header = file_header_offset(file), optional = optional_header_offset(file);
    uint64_t magic = bytes_number(file, optional, 2);
    if (bytes_number(file, 0, 2) != MZ || bytes_number(file, header - 4, 4) != PE ||
        (magic != MAGIC_32 && magic != MAGIC_64) || !bytes_slice(file, optional, 96).data)
        return false;
    binary->format = BINARY_PE;
    binary->is_64_bit = magic == MAGIC_64;
    binary->is_library = bytes_number(file, header + 18, 2) & IS_DLL;
    binary->checksum_offset = optional + 64;
    read_file_header(binary, header, MOST_IMAGE_SECTIONS);
    binary->loaded = binary->sections;
    binary->imports = read_imports(binary, IMPORTS, 20, 12);
    binary->delayed_imports = read_imports(binary, DELAYED_IMPORTS, 32, 4);
    struct bytes exports = bytes_slice(directory_bytes(binary, EXPORTS), 0, 40);
    if (exports.data) {
        binary->export_stamp_offset = offset_of(binary, exports) + 4;
        binary->soname = binary_name(binary_at(binary, bytes_number(exports, 12, 4)), 0);
    }
    read_debug_entries(binary);
    binary->file_version = read_file_version(binary);
    return true;
}

/* An object has no signature: a known machine, no optional header and a whole section table stand for one. */
bool coff_read(struct binary *binary) {
    struct bytes file = binary->file;
    bool is_big =
        file.size >= BIG_HEADER_SIZE && bytes_number(file, 0, 4) == 0xFFFF0000 && bytes_number(file, 4, 2) == 2;
    const char *machine = machine_name(bytes_number(file, is_big ? 6 : 0, 2));
    if (!machine)
        return false;
    if (is_big) {
        binary->machine = machine;
        binary->stamp_offset = 8;
        read_sections(binary, BIG_HEADER_SIZE, bytes_number(file, 44, 4),
                      bytes_number(file, 48, 4) + bytes_number(file, 52, 4) * BIG_SYMBOL_SIZE);
    } else {
        if (bytes_number(file, 16, 2) ||
            !bytes_slice(file, FILE_HEADER_SIZE, bytes_number(file, 2, 2) * SECTION_SIZE).data)
            return false;
        read_file_header(binary, 0, BINARY_MOST_ENTRIES);
    }
    binary->format = BINARY_COFF;
    binary->is_64_bit = !text_equal(machine, "x86");
    return true;
}

uint64_t pe_export_address(const struct binary *binary, const char *name) {
    struct bytes exports = directory_bytes(binary, EXPORTS);
    struct bytes functions = binary_at(binary, bytes_number(exports, 28, 4));
    struct bytes names = binary_at(binary, bytes_number(exports, 32, 4));
    struct bytes ordinals = binary_at(binary, bytes_number(exports, 36, 4));
    uint64_t count = bytes_number(exports, 24, 4);
    for (uint64_t i = 0; i < count && i < names.size / 4 && i < BINARY_MOST_ENTRIES; i++)
        if (binary_name_is(binary_at(binary, bytes_number(names, i * 4, 4)), 0, name))
            return bytes_number(functions, bytes_number(ordinals, i * 2, 2) * 4, 4);
    return 0;
}

/* PE images, after Microsoft's "PE Format". */
#include "support/base/text.h"
#include "support/formats/binary_readers.h"

#include <string.h>

enum { MOST_IMAGE_SECTIONS = 1024, MOST_IMPORTS = 4096, MOST_DEBUG_ENTRIES = 64 };
enum directory { EXPORTS = 0, IMPORTS = 1, RESOURCES = 2, DEBUG_ENTRIES = 6, DELAYED_IMPORTS = 13 };

static uint64_t offset_of(const struct binary *binary, struct bytes part) {
    return (uint64_t)(part.data - binary->file.data);
}

static uint64_t file_header_offset(struct bytes file) {
    return bytes_number(file, 0x3C, 4) + 4;
}

static uint64_t optional_header_offset(struct bytes file) {
    return file_header_offset(file) + COFF_HEADER_SIZE;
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
    coff_read(binary, header, MOST_IMAGE_SECTIONS);
    binary->format = BINARY_PE;
    binary->is_64_bit = magic == MAGIC_64;
    binary->is_library = bytes_number(file, header + 18, 2) & IS_DLL;
    binary->checksum_offset = optional + 64;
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

struct binary_exports pe_exports(const struct binary *binary) {
    struct bytes table = directory_bytes(binary, EXPORTS), functions = binary_at(binary, bytes_number(table, 28, 4));
    struct bytes names = binary_at(binary, bytes_number(table, 32, 4));
    struct bytes ordinals = binary_at(binary, bytes_number(table, 36, 4));
    struct binary_exports exports = {0};
    for (uint64_t i = 0; i < bytes_number(table, 24, 4) && i < names.size / 4 && i < BINARY_MOST_ENTRIES; i++)
        LIST_ADD(&exports, (struct binary_export){binary_name(binary_at(binary, bytes_number(names, i * 4, 4)), 0),
                                                  bytes_number(functions, bytes_number(ordinals, i * 2, 2) * 4, 4)});
    return exports;
}

#include "support/formats/binary.h"

#include "support/base/text.h"
#include "support/formats/binary_readers.h"

struct binary binary_read(struct bytes file) {
    struct binary binary = {.file = file, .machine = "unknown"};
    if (!pe_read(&binary) && !elf_read(&binary))
        coff_read(&binary, 0, BINARY_MOST_ENTRIES);
    return binary;
}

const char *binary_name(struct bytes table, uint64_t offset) {
    if (offset >= table.size)
        return "";
    uint64_t rest = table.size - offset;
    return bytes_text(bytes_slice(table, offset, rest < BINARY_LONGEST_NAME ? rest : BINARY_LONGEST_NAME), 0);
}

void binary_add_section(struct binary *binary, struct binary_sections *sections, struct binary_section section) {
    struct bytes file = binary->file;
    binary->truncated |= section.size && !bytes_slice(file, section.offset, section.size).data;
    if (section.offset > file.size)
        section.offset = file.size;
    if (section.size > file.size - section.offset)
        section.size = file.size - section.offset;
    LIST_ADD(sections, section);
}

struct bytes binary_at(const struct binary *binary, uint64_t address) {
    LIST_FOR_EACH(part, binary->loaded) {
        uint64_t inside = address - part->address;
        if (address >= part->address && inside < part->size)
            return bytes_slice(binary->file, part->offset + inside, part->size - inside);
    }
    return (struct bytes){0};
}

struct binary_exports binary_exports(const struct binary *binary) {
    return binary->format == BINARY_PE ? pe_exports(binary) : elf_exports(binary);
}

uint32_t binary_exported_constant(const struct binary *binary, const char *name) {
    enum { JUMP = 0xE9, LOAD_EAX = 0xB8, RETURN = 0xC3 };
    const uint32_t end_branch = 0xFA1E0FF3;
    struct binary_exports exports = binary_exports(binary);
    uint64_t address = 0;
    LIST_FOR_EACH(export, exports)
        address = text_equal(export->name, name) ? export->address : address;
    if (!address || !text_among(binary->machine, "x64 x86"))
        return 0;
    struct bytes code = binary_at(binary, address);
    /* An incrementally linked DLL exports jumps to its functions. */
    if (bytes_number(code, 0, 1) == JUMP)
        code = binary_at(binary, address + 5 + (uint64_t)(int64_t)(int32_t)bytes_number(code, 1, 4));
    uint64_t start = bytes_number(code, 0, 4) == end_branch ? 4 : 0;
    if (bytes_number(code, start, 1) != LOAD_EAX || bytes_number(code, start + 5, 1) != RETURN)
        return 0;
    return (uint32_t)bytes_number(code, start + 1, 4);
}

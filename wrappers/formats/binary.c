#include "wrappers/formats/binary.h"

#include "wrappers/base/text.h"
#include "wrappers/formats/binary_readers.h"

#include <string.h>

struct binary binary_read(struct bytes file) {
    struct binary binary = {.file = file, .machine = "unknown"};
    if (!pe_read(&binary) && !elf_read(&binary))
        coff_read(&binary);
    return binary;
}

const char *binary_name(struct bytes table, uint64_t offset) {
    if (offset >= table.size)
        return "";
    uint64_t rest = table.size - offset;
    return bytes_text(bytes_slice(table, offset, rest < BINARY_LONGEST_NAME ? rest : BINARY_LONGEST_NAME), 0);
}

bool binary_name_is(struct bytes table, uint64_t offset, const char *name) {
    struct bytes found = bytes_slice(table, offset, strlen(name) + 1);
    return found.data && memcmp(found.data, name, found.size) == 0;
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

static uint64_t export_address(const struct binary *binary, const char *name) {
    if (binary->format == BINARY_PE)
        return pe_export_address(binary, name);
    return binary->format == BINARY_ELF ? elf_export_address(binary, name) : 0;
}

struct bytes binary_export(const struct binary *binary, const char *name) {
    uint64_t address = export_address(binary, name);
    return address ? binary_at(binary, address) : (struct bytes){0};
}

uint32_t binary_exported_constant(const struct binary *binary, const char *name) {
    enum { JUMP = 0xE9, LOAD_EAX = 0xB8, RETURN = 0xC3 };
    const uint32_t end_branch = 0xFA1E0FF3;
    if (!text_among(binary->machine, "x64 x86"))
        return 0;
    uint64_t address = export_address(binary, name);
    if (!address)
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

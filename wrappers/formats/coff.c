#include "wrappers/formats/coff.h"

#include "wrappers/base/quoting.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { MACHINE_X86 = 0x14C, MACHINE_X64 = 0x8664, MACHINE_ARM64 = 0xAA64 };
enum { SECTION_SIZE = 40, SECTION_EXECUTES = 0x20000000, CLASS_EXTERNAL = 2, MEMBER_HEADER_SIZE = 60 };

struct object {
    struct bytes file, sections, symbols, names;
    size_t number_size; /* of a symbol's section number */
    uint64_t machine;
};

static bool open_object(struct bytes file, struct object *object) {
    /* An import library's short members share the signature, with version 0. */
    bool big = bytes_number(file, 0, 4) == 0xFFFF0000 && bytes_number(file, 4, 2) == 2;
    uint64_t sections = big ? 56 : 20 + bytes_number(file, 16, 2),
             section_count = big ? bytes_number(file, 44, 4) : bytes_number(file, 2, 2);
    uint64_t symbols = bytes_number(file, big ? 48 : 8, 4),
             symbols_size = bytes_number(file, big ? 52 : 12, 4) * (big ? 20 : 18);
    *object = (struct object){
        .file = file,
        .sections = bytes_slice(file, sections, section_count * SECTION_SIZE),
        .symbols = bytes_slice(file, symbols, symbols_size),
        .names = bytes_slice(file, symbols + symbols_size, bytes_number(file, symbols + symbols_size, 4)),
        .number_size = big ? 4 : 2,
        .machine = bytes_number(file, big ? 6 : 0, 2),
    };
    return object->machine == MACHINE_X86 || object->machine == MACHINE_X64 || object->machine == MACHINE_ARM64;
}

static void read_symbols(const struct object *object, struct coff_contents *contents) {
    for (size_t at = 0; at < object->sections.size; at += SECTION_SIZE) { /* a long name is "/OFFSET" */
        const char *name = bytes_text(bytes_slice(object->sections, at, 8), 0);
        contents->has_dwarf |=
            *name == '/' && text_equal(bytes_text(object->names, strtoull(name + 1, NULL, 10)), ".debug_info");
    }
    size_t size = 16 + object->number_size;
    for (size_t at = 0; at < object->symbols.size; at += size * (1 + bytes_number(object->symbols, at + size - 1, 1))) {
        struct bytes symbol = bytes_slice(object->symbols, at, size);
        uint64_t number = bytes_number(symbol, 12, object->number_size);
        bool common = number == 0 && bytes_number(symbol, 8, 4) != 0;
        struct bytes section =
            number ? bytes_slice(object->sections, (number - 1) * SECTION_SIZE, SECTION_SIZE) : (struct bytes){0};
        if (bytes_number(symbol, size - 2, 1) != CLASS_EXTERNAL || !(section.data || common))
            continue;
        const char *name = bytes_number(symbol, 0, 4) ? bytes_text(bytes_slice(symbol, 0, 8), 0)
                                                      : bytes_text(object->names, bytes_number(symbol, 4, 4));
        LIST_ADD(contents, (struct coff_symbol){text_copy(name, strlen(name)),
                                                (bytes_number(section, 36, 4) & SECTION_EXECUTES) != 0});
    }
}

static void read_libraries(const struct object *object, struct coff_contents *contents) {
    for (size_t at = 0; at < object->sections.size; at += SECTION_SIZE) {
        struct bytes section = bytes_slice(object->sections, at, SECTION_SIZE);
        if (memcmp(section.data, ".drectve", 8) != 0)
            continue;
        struct bytes text = bytes_slice(object->file, bytes_number(section, 20, 4), bytes_number(section, 16, 4));
        struct strings directives =
            quoting_split(QUOTING_WINDOWS, bytes_text(text, bytes_number(text, 0, 3) == 0xBFBBEF ? 3 : 0));
        LIST_FOR_EACH(directive, directives) {
            const char *library = **directive ? text_after_any_case(*directive + 1, "defaultlib:") : NULL;
            if (library && *library)
                strings_add(&contents->libraries, library);
        }
    }
}

static void read_object(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents) {
    struct object object;
    if (!open_object(file, &object))
        return;
    contents->is_x86 |= object.machine == MACHINE_X86;
    (wanted == COFF_SYMBOLS ? read_symbols : read_libraries)(&object, contents);
}

void coff_scan(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents) {
    if (file.size < 8 || memcmp(file.data, "!<arch>\n", 8) != 0) {
        read_object(file, wanted, contents);
        return;
    }
    for (size_t at = 8; at + MEMBER_HEADER_SIZE <= file.size;) {
        const char *header = file.data + at;
        struct bytes member =
            bytes_slice(file, at + MEMBER_HEADER_SIZE, strtoull(text_copy(header + 48, 10), NULL, 10));
        if (!member.data)
            return;
        if (header[0] != '/' || (header[1] >= '0' && header[1] <= '9')) /* not an index or the table of names */
            read_object(member, wanted, contents);
        at += MEMBER_HEADER_SIZE + member.size + member.size % 2;
    }
}

void coff_scan_file(const char *path, enum coff_wanted wanted, struct coff_contents *contents) {
    struct bytes file = os_map(path);
    coff_scan(file, wanted, contents);
    os_unmap(file);
}

#include "toolchains/write/cuda_mingw_imports.h"

#include "wrappers/base/text.h"
#include "wrappers/formats/binary.h"
#include "wrappers/formats/binary_readers.h"

#include <string.h>

/* Elf64_Sym. */
enum { SYMBOL_SIZE = 24, SYMBOL_INFO = 4, SYMBOL_SECTION = 6, TYPE_MASK = 15, TYPE_FUNCTION = 2 };

const char *cuda_dll_of_soname(const char *soname) {
    const char *name = text_after(soname, "lib");
    const char *suffix = name ? strstr(name, ".so.") : NULL;
    if (!suffix)
        return NULL;
    const char *stem = text_copy(name, (size_t)(suffix - name));
    const char *version = text_replace(suffix + strlen(".so."), ".", "");
    if (text_equal(stem, "cuda"))
        return "nvcuda.dll";
    if (text_among(stem, "nvrtc nvJitLink"))
        return text_format("%s%s_%s0_0.dll", stem, text_equal(stem, "nvrtc") ? "64" : "", version);
    return text_format("%s64_%s.dll", stem, version);
}

static struct bytes section_bytes(const struct binary *binary, const char *name) {
    LIST_FOR_EACH(section, binary->sections)
        if (text_equal(section->name, name))
            return bytes_slice(binary->file, section->offset, section->size);
    return (struct bytes){0};
}

static bool is_identifier(const char *name) {
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

static struct strings functions_of(const struct binary *binary) {
    struct bytes symbols = section_bytes(binary, ".dynsym");
    struct bytes names = section_bytes(binary, ".dynstr");
    struct strings functions = {0};
    struct string_set seen = {0};
    for (size_t at = 0; at + SYMBOL_SIZE <= symbols.size && at / SYMBOL_SIZE < BINARY_MOST_ENTRIES; at += SYMBOL_SIZE) {
        bool is_function = (bytes_number(symbols, at + SYMBOL_INFO, 1) & TYPE_MASK) == TYPE_FUNCTION;
        if (!is_function || !bytes_number(symbols, at + SYMBOL_SECTION, 2))
            continue;
        const char *name = binary_name(names, bytes_number(symbols, at, 4));
        if (is_identifier(name) && !text_among(name, "_init _fini") && string_set_add(&seen, name))
            strings_add(&functions, name);
    }
    strings_sort(&functions);
    return functions;
}

const char *cuda_definitions_of(struct bytes library) {
    struct binary binary = binary_read(library);
    if (binary.format != BINARY_ELF || !binary.is_64_bit || !binary.soname)
        return NULL;
    const char *dll = cuda_dll_of_soname(binary.soname);
    return dll ? text_format("LIBRARY %s\nEXPORTS\n%s\n", dll, strings_join(functions_of(&binary), "\n")) : NULL;
}

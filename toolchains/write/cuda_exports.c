#include "toolchains/write/cuda_exports.h"

#include "support/base/text.h"
#include "support/formats/binary.h"

#include <string.h>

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

static bool is_identifier(const char *name) {
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

static struct strings functions_of(const struct binary *binary) {
    struct binary_exports exports = binary_exports(binary);
    struct strings functions = {0};
    struct string_set seen = {0};
    LIST_FOR_EACH(each, exports)
        if (is_identifier(each->name) && !text_among(each->name, "_init _fini") && string_set_add(&seen, each->name))
            strings_add(&functions, each->name);
    strings_sort(&functions);
    return functions;
}

static const char *definitions(const char *dll, struct strings functions) {
    return text_format("LIBRARY %s\nEXPORTS\n%s\n", dll, strings_join(functions, "\n"));
}

const char *cuda_definitions_of_dll(struct bytes library, const char *name) {
    struct binary binary = binary_read(library);
    struct strings functions =
        binary.format == BINARY_PE && binary.is_64_bit ? functions_of(&binary) : (struct strings){0};
    return functions.count ? definitions(name, functions) : NULL;
}

const char *cuda_definitions_of(struct bytes library) {
    struct binary binary = binary_read(library);
    if (binary.format != BINARY_ELF || !binary.is_64_bit || !binary.soname)
        return NULL;
    const char *dll = cuda_dll_of_soname(binary.soname);
    return dll ? definitions(dll, functions_of(&binary)) : NULL;
}

#include "toolchains/write/cuda_mingw_headers.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"

enum { LARGEST_HEADER = 16 * MEBIBYTE };

static const struct fix {
    const char *headers; /* a pattern */
    const char *old, *replacement;
} fixes[] = {
    /* Inline PTX would take 32-bit pointers from any Windows compiler but Microsoft's. */
    {"*.hpp", "(defined(_MSC_VER) && defined(_WIN64))", "defined(_WIN64)"},
    /* These sections supply what an old Microsoft C library lacks, and collide with MinGW's. */
    {"crt/math_functions.hpp", "defined(_WIN32)", "defined(_MSC_VER)"},
    /* MinGW has no __isinf for the host. */
    {"crt/math_functions.hpp", "__isinf(a)", "__builtin_isinf(a)"},
};

/* clang includes these unasked. CUDA 13 has dropped the first, and the second comes only with cuRAND. */
static const char *const expected_headers[] = {"texture_fetch_functions.h", "curand_mtgp32_kernel.h"};

const char *cuda_mingw_fix_header(const char *name, const char *text) {
    for (size_t i = 0; i < COUNT_OF(fixes); i++)
        if (text_matches(name, fixes[i].headers))
            text = text_replace(text, fixes[i].old, fixes[i].replacement);
    return text;
}

static void place(const char *from, const char *to, const char *name) {
    const char *source = path_join(from, name);
    const char *target = path_join(to, name);
    const char *text = text_ends(name, ".hpp") ? file_try_text(source, LARGEST_HEADER) : NULL;
    const char *fixed = text ? cuda_mingw_fix_header(name, text) : NULL;
    if (!text_equal(fixed, text))
        file_write_text(target, fixed);
    else if (!os_symbolic_link(source, target))
        fail("cannot link %s to %s: %s; choose a directory that can hold symbolic links", target, source, os_error());
}

/* CUDA's headers include one another by relative path, so a folder with only the fixed ones would be passed by. */
void cuda_mingw_write_headers(const char *from, const char *to) {
    directory_make(path_join(to, "crt"));
    struct strings names = directory_list(from);
    LIST_FOR_EACH(name, names)
        if (!text_equal(*name, "crt"))
            place(from, to, *name);
    names = directory_list(path_join(from, "crt"));
    LIST_FOR_EACH(name, names)
        place(from, to, path_join("crt", *name));

    for (size_t i = 0; i < COUNT_OF(expected_headers); i++)
        if (!file_exists(path_join(to, expected_headers[i])))
            file_write_text(path_join(to, expected_headers[i]), "");
    file_write_text(path_join(to, CUDA_MINGW_PRELUDE),
                    template_fill("cuda/" CUDA_MINGW_PRELUDE ".tpl", (struct strings){0}));
}

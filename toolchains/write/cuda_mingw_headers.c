#include "toolchains/write/cuda_mingw_headers.h"

#include "support/base/text.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"

#define HEADERS CUDA_MINGW_DIRECTORY "/include/"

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

/* CUDA's headers include one another by relative path, so a folder with only the fixed ones would be passed by. */
void cuda_mingw_write_headers(struct survey *survey) {
    for (size_t i = 0; i < COUNT_OF(expected_headers); i++)
        files_write(survey, text_concat(HEADERS, expected_headers[i]), "");
    LIST_FOR_EACH(file, survey->cuda.view) {
        const char *name = text_after(file->name, "include/");
        if (!name)
            continue;
        const char *text = text_ends(name, ".hpp") ? view_header_text(file) : NULL;
        const char *fixed = text ? cuda_mingw_fix_header(name, text) : NULL;
        if (text_equal(fixed, text))
            files_link(survey, text_concat(HEADERS, name),
                       text_format("%s/" VIEW_FOLDER "/%s", survey->toolchain.directory, file->name));
        else
            files_write(survey, text_concat(HEADERS, name), fixed);
    }
    files_write(survey, HEADERS CUDA_MINGW_PRELUDE, template_text("cuda/" CUDA_MINGW_PRELUDE ".tpl"));
}

#include "toolchains/write/cuda_mingw.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/cuda_exports.h"
#include "toolchains/write/imports.h"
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
static void write_headers(struct survey *survey) {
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

static const char *definitions_of(struct bytes library, const char *name) {
    (void)name;
    return cuda_definitions_of(library);
}

void cuda_mingw_write(struct survey *survey, struct strings stems) {
    if (survey->toolchain.settings.backend->cuda != CUDA_BY_CLANG)
        return;
    const struct toolchain *toolchain = &survey->toolchain;
    /* clang takes a folder for a toolkit if it has bin, include and libdevice. */
    files_link(survey, CUDA_MINGW_DIRECTORY "/bin/ptxas", toolchain_tool(toolchain, PROGRAM_PTXAS));
    files_link(survey, CUDA_MINGW_DIRECTORY "/nvvm/libdevice/libdevice.10.bc",
               toolchain_tool(toolchain, PROGRAM_LIBDEVICE));
    write_headers(survey);
    files_write(survey, CUDA_MINGW_DIRECTORY "/" CUDA_MINGW_LINK_STUB,
                template_text("cuda/" CUDA_MINGW_LINK_STUB ".tpl"));
    LIST_FOR_EACH(stem, stems) {
        const char *patterns = "cuda/lib64/lib%.so|cuda/lib64/lib%.so.*|cuda/lib64/stubs/lib%.so";
        struct strings libraries = files_matching(survey, text_replace(patterns, "%", *stem));
        if (libraries.count)
            imports_write(survey, text_format(CUDA_MINGW_DIRECTORY "/lib/%s.lib", *stem),
                          files_find(survey, libraries.items[0])->source, definitions_of);
    }
}

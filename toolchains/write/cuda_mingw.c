#include "toolchains/write/cuda_mingw.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/cuda_exports.h"
#include "toolchains/write/cuda_mingw_headers.h"
#include "toolchains/write/imports.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"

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
    cuda_mingw_write_headers(survey);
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

#include "toolchains/write/cuda_mingw.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/places.h"
#include "toolchains/write/cuda_exports.h"
#include "toolchains/write/cuda_mingw_headers.h"
#include "toolchains/write/imports.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"

static void link_to(const char *target, const char *link) {
    directory_make(path_parent(link));
    if (!os_symbolic_link(target, link))
        fail("cannot link %s to %s: %s; choose a directory that can hold symbolic links", link, target, os_error());
}

static void write_import_library(const struct survey *survey, const char *library, const char *output) {
    struct bytes bytes = os_map(library);
    const char *definitions = bytes.data ? cuda_definitions_of(bytes) : NULL;
    if (bytes.data)
        os_unmap(bytes);
    if (definitions)
        imports_write(survey, definitions, output);
}

static void write_import_libraries(const struct survey *survey, struct strings stems, const char *directory) {
    LIST_FOR_EACH(name, stems) {
        const char *patterns = text_replace("lib64/lib%.so|lib64/lib%.so.*|lib64/stubs/lib%.so", "%", *name);
        const char *library = places_first(path_join(survey->toolchain.directory, "cuda"), patterns);
        if (library)
            write_import_library(survey, library, text_format("%s/%s.lib", directory, *name));
    }
}

void cuda_mingw_write(struct survey *survey, struct strings stems) {
    if (survey->toolchain.settings.backend->cuda != CUDA_BY_CLANG)
        return;
    const struct toolchain *toolchain = &survey->toolchain;
    const char *root = files_claim(survey, CUDA_MINGW_DIRECTORY);
    if (survey->is_current)
        return;
    if (!os_remove(root))
        fail("cannot replace %s: %s", root, os_error());
    /* clang takes a folder for a toolkit if it has bin, include and libdevice. */
    link_to(toolchain_tool(toolchain, PROGRAM_PTXAS), path_join(root, "bin/ptxas"));
    link_to(toolchain_tool(toolchain, PROGRAM_LIBDEVICE), path_join(root, "nvvm/libdevice/libdevice.10.bc"));
    cuda_mingw_write_headers(toolchain->local.cuda_include, path_join(root, "include"));
    file_write_text(path_join(root, CUDA_MINGW_LINK_STUB),
                    template_fill("cuda/" CUDA_MINGW_LINK_STUB ".tpl", (struct strings){0}));
    write_import_libraries(survey, stems, path_join(root, "lib"));
}

#include "toolchains/write/cuda_mingw.h"

#include "toolchains/find/places.h"
#include "toolchains/write/cuda_mingw_headers.h"
#include "toolchains/write/cuda_mingw_imports.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"
#include "wrappers/base/capture.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

/* The releases whose headers the mends fit, and the first clang that knows CUDA 12's. */
#define FIRST_CUDA "12"
#define FIRST_UNTRIED_CUDA "14"
#define FIRST_CLANG "19"

static bool applies(const struct survey *survey) {
    return text_equal(settings_get(&survey->toolchain.settings, "vcwrap", "backend"), "mingw") &&
           toolchain_fact(&survey->toolchain, "cuda");
}

static const char *ask_clang(const struct survey *survey, const char *question) {
    return text_trim(capture_output(STRINGS(toolchain_tool(&survey->toolchain, "compiler"), question)).out);
}

static const char *obstacle(const struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *cuda = toolchain_fact(toolchain, "cuda");
    if (OS_IS_WINDOWS || text_ends_any_case(toolchain_tool(toolchain, "nvcc"), ".exe"))
        return "the mingw back end compiles CUDA only on Linux, with a Linux toolkit; use --backend msvc";
    struct strings parts = STRINGS("ptxas", "fatbinary", "libdevice");
    LIST_FOR_EACH(part, parts)
        if (!toolchain_has_tool(toolchain, *part))
            return text_format("CUDA %s has no %s; install the whole toolkit", cuda, *part);
    if (settings_is_on(&toolchain->settings, "cuda", "allow_unsupported"))
        return NULL;
    if (text_compare_versions(cuda, FIRST_CUDA) < 0 || text_compare_versions(cuda, FIRST_UNTRIED_CUDA) >= 0)
        return text_format("the mingw back end supports CUDA 12 and 13, not %s; name another toolkit with --cuda, or "
                           "add --allow-unsupported",
                           cuda);
    const char *clang = ask_clang(survey, "-dumpversion");
    if (text_compare_versions(clang, FIRST_CLANG) < 0)
        return text_format("the mingw back end needs clang " FIRST_CLANG " for CUDA, not %s; install it, or add "
                           "--allow-unsupported",
                           clang);
    return NULL;
}

const char *cuda_mingw_survey(struct survey *survey) {
    if (!applies(survey))
        return NULL;
    const char *reason = obstacle(survey);
    if (!reason)
        survey_path(survey, "library", path_join(survey->toolchain.directory, CUDA_MINGW_DIRECTORY "/lib"));
    return reason;
}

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
    if (!definitions)
        return;
    const char *file = path_with_suffix(output, ".def");
    file_write_text(file, definitions);
    struct capture made = capture_output(STRINGS(toolchain_tool(&survey->toolchain, "archiver"), "/machine:x64",
                                                 text_concat("/def:", file), text_concat("/out:", output)));
    if (!made.succeeded)
        fail("cannot make the import library %s: %s", output, text_trim(made.err));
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
    if (!applies(survey))
        return;
    const struct toolchain *toolchain = &survey->toolchain;
    const char *root = survey_claim(survey, CUDA_MINGW_DIRECTORY);
    if (!os_remove(root))
        fail("cannot replace %s: %s", root, os_error());
    /* clang takes a folder for a toolkit if it has bin, include and libdevice. */
    link_to(toolchain_tool(toolchain, "ptxas"), path_join(root, "bin/ptxas"));
    link_to(toolchain_tool(toolchain, "libdevice"), path_join(root, "nvvm/libdevice/libdevice.10.bc"));
    cuda_mingw_write_headers(toolchain_path(toolchain, "cuda_include"), path_join(root, "include"));
    file_write_text(path_join(root, CUDA_MINGW_LINK_STUB),
                    template_fill("cuda/" CUDA_MINGW_LINK_STUB ".tpl", (struct strings){0}));
    write_import_libraries(survey, stems, path_join(root, "lib"));
}

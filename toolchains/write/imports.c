#include "toolchains/write/imports.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/write/cuda_exports.h"
#include "wrappers/run/launcher.h"

#include <string.h>

/* In a folder of its own, with relative names, so that the result is the same everywhere. */
static struct bytes make(const struct toolchain *toolchain, const char *definitions, const char *name) {
    const char *folder = directory_temporary();
    file_write_text(path_join(folder, "import.def"), definitions);
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_ARCHIVER), "/nologo", "/machine:x64",
                                  "/def:import.def", "/out:import.lib");
    strings_extend(&argv, toolchain->lock.archiver_flags);
    bool wine = launcher_backend_needs_wine(toolchain->settings.backend);
    struct capture made =
        launcher_capture(launcher_new(toolchain, wine, VIEW_SHORT, folder), (struct os_command){.argv = argv});
    if (!made.succeeded)
        fail("cannot make the import library %s: %s", name, text_trim(text_concat(made.out, made.err)));
    return file_read(path_join(folder, "import.lib"), "import library", 256 * (size_t)MEBIBYTE);
}

void imports_write(struct survey *survey, const char *name, const char *library,
                   const char *(*definitions_of)(struct bytes library, const char *name)) {
    if (files_keep(survey, name, library))
        return;
    struct bytes bytes = file_map(library);
    const char *definitions = definitions_of(bytes, path_name(library));
    os_unmap(bytes);
    if (definitions)
        files_add(survey, (struct output){
                              .name = name, .bytes = make(&survey->toolchain, definitions, name), .source = library});
}

void imports_write_lacking(struct survey *survey) {
    const struct view *view = &survey->cuda.view;
    LIST_FOR_EACH(file, *view) {
        struct library_name dll = library_name_parse(path_name(file->name));
        if (!dll.library || !dll.for_windows || !text_after(file->name, "bin/"))
            continue;
        const char *name = text_format("%s/%.*s.lib", view_library_folder(view), (int)strlen(dll.library), dll.file);
        if (!view_find(view, name) && !files_find(survey, path_join(VIEW_FOLDER, name)))
            imports_write(survey, path_join(VIEW_FOLDER, name), file->source, cuda_definitions_of_dll);
    }
}

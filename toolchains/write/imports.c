#include "toolchains/write/imports.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/write/cuda_exports.h"
#include "wrappers/run/launcher.h"

#include <string.h>

/* In a folder of its own, with relative names, so that the result is the same everywhere. */
void imports_write(const struct survey *survey, const char *definitions, const char *output) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *folder = directory_temporary();
    file_write_text(path_join(folder, "import.def"), definitions);
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_ARCHIVER), "/nologo", "/machine:x64",
                                  "/def:import.def", "/out:import.lib");
    strings_extend(&argv, toolchain->lock.archiver_flags);
    bool wine = launcher_backend_needs_wine(toolchain->settings.backend);
    struct capture made =
        launcher_capture(launcher_new(toolchain, wine, VIEW_SHORT, folder), (struct os_command){.argv = argv});
    if (!made.succeeded)
        fail("cannot make the import library %s: %s", path_native(output), text_trim(text_concat(made.out, made.err)));
    file_write(output, file_read(path_join(folder, "import.lib"), "import library", 256 * (size_t)MEBIBYTE));
}

struct view imports_lacking(const struct view *view) {
    struct view lacking = {.for_windows = view->for_windows};
    LIST_FOR_EACH(file, *view) {
        struct library_name dll = library_name_parse(path_name(file->name));
        if (!dll.library || !dll.for_windows || !text_after(file->name, "bin/"))
            continue;
        const char *name = text_format("%s/%.*s.lib", view_library_folder(view), (int)strlen(dll.library), dll.file);
        if (!view_find(view, name) && !view_find(&lacking, name))
            LIST_ADD(&lacking, (struct view_file){.name = name, .source = file->source});
    }
    return lacking;
}

void imports_write_for_dll(const struct survey *survey, const struct view_file *library, const char *path) {
    struct bytes bytes = os_map(library->source);
    if (!bytes.data)
        fail("cannot read %s: %s", path_native(library->source), os_error());
    const char *definitions = cuda_definitions_of_dll(bytes, path_name(library->source));
    os_unmap(bytes);
    if (definitions)
        imports_write(survey, definitions, path);
}

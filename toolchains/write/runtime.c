#include "toolchains/write/runtime.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/origins.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/write/template.h"

#define FOLDER "runtime"

/* Visual C++'s or MinGW's. CUDA's reach a program through the targets that it links. */
static struct strings dlls_of(const struct toolchain *toolchain) {
    struct strings dlls = msvc_runtime_files(toolchain), seen = {0};
    LIST_FOR_EACH(folder, toolchain->local.runtime) {
        struct strings names = os_list(*folder);
        LIST_FOR_EACH(name, names)
            if (library_origin_of(*name) == ORIGIN_MINGW && !strings_contain(seen, *name)) {
                strings_add(&seen, *name);
                strings_add(&dlls, path_join(*folder, *name));
            }
    }
    return dlls;
}

/* Stands for vcwrap.local on a worker that is to run programs and has no compilers. */
static const char *worker_record(const struct toolchain *toolchain) {
    struct toolchain bare = *toolchain;
    bare.local = (struct local){.runtime = STRINGS(path_join(toolchain->directory, FOLDER))};
    return toolchain_portable_text(&bare);
}

struct strings runtime_write(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    bool is_for_windows = toolchain->settings.target != &target_linux, has_wine = is_for_windows && !OS_IS_WINDOWS;
    struct strings dlls = is_for_windows ? dlls_of(toolchain) : (struct strings){0};
    struct strings redistributable = {0}, all = STRINGS(SETTINGS_FILE, LOCK_FILE), folders = {0};
    LIST_FOR_EACH(dll, dlls) {
        const char *name = path_join(FOLDER, text_lower(path_name(*dll)));
        enum library_origin origin = library_origin_of(path_name(*dll));
        bool may_ship = origin == ORIGIN_REDISTRIBUTABLE || origin == ORIGIN_MINGW;
        if (may_ship)
            strings_add(&redistributable, name);
        if (may_ship || has_wine)
            files_link(survey, name, *dll);
        strings_add(&all, name);
        if (!has_wine)
            strings_add_new(&folders, path_native(path_parent(*dll)));
    }
    if (has_wine)
        files_write(survey, FOLDER "/" PORTABLE_FILE, worker_record(toolchain));
    return STRINGS("redistributable", template_starlark_list(redistributable), "dll_folders",
                   template_starlark_list(folders), "run", has_wine ? "\":run\"" : "None", "run_files",
                   has_wine ? template_starlark_list(all) : "[]", "run_record",
                   has_wine ? "\"" FOLDER "/" PORTABLE_FILE "\"" : "None");
}

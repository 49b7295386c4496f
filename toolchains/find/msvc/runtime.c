#include "toolchains/find/msvc/runtime.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/layout.h"

static const struct {
    const char *pattern;
    bool wine_has_one;
} main_libraries[] = {
    {"ucrtbase.dll", true},   {"vcruntime140.dll", true},        {"msvcp140.dll", true},   {"vcomp140.dll", true},
    {"ucrtbased.dll", false}, {"vcruntime140d.dll", false},      {"msvcp140d.dll", false}, {"vcomp140d.dll", false},
    {"libomp140.*", false},   {"clang_rt.asan_dynamic*", false},
};

static bool is_runtime(const char *name) {
    return text_ends(name, ".dll") &&
           text_matches_any(
               name, "vcruntime* msvcp* concrt* vcomp* vcamp* vccorlib* ucrtbase* libomp* pgort* clang_rt.asan*");
}

struct strings msvc_runtime_folders(const struct toolchain *toolchain) {
    const struct local *local = &toolchain->local;
    const char *target = toolchain->settings.target->name;
    struct strings folders = strings_from(local->runtime.items, local->runtime.count), more = {0};
    if (local->sdk_root && toolchain->lock.sdk)
        more = msvc_folders(local->sdk_root, text_format("Redist/%s/ucrt/DLLs/%s Redist/ucrt/DLLs/%s",
                                                         toolchain->lock.sdk, target, target));
    if (local->toolset_root)
        strings_extend(&more, msvc_folders(local->toolset_root,
                                           text_format("bin/Host%s/%s bin/Hostx64/%s", target, target, target)));
    LIST_FOR_EACH(folder, more)
        strings_add_new(&folders, *folder);
    return folders;
}

/* A cross compiler's folder holds DLLs for the host and for the target. */
static bool is_for(const char *path, const struct target *target) {
    struct bytes file = os_map(path);
    bool fits = text_equal(binary_read(file).machine, target->name);
    os_unmap(file);
    return fits;
}

struct strings msvc_runtime_files(const struct toolchain *toolchain) {
    struct strings folders = msvc_runtime_folders(toolchain), files = {0};
    struct string_set seen = {0};
    LIST_FOR_EACH(folder, folders) {
        struct strings names = os_list(*folder);
        LIST_FOR_EACH(name, names) {
            const char *lower = text_lower(*name), *path = path_join(*folder, *name);
            if (is_runtime(lower) && is_for(path, toolchain->settings.target) && string_set_add(&seen, lower))
                strings_add(&files, path);
        }
    }
    return files;
}

struct msvc_runtime_origins msvc_runtime_origins(const struct toolchain *toolchain) {
    struct msvc_runtime_origins origins = {0};
    struct strings files = msvc_runtime_files(toolchain);
    for (size_t i = 0; i < COUNT_OF(main_libraries); i++) {
        const char *found = NULL, *pattern = main_libraries[i].pattern;
        LIST_FOR_EACH(file, files)
            if (text_matches(text_lower(path_name(*file)), pattern))
                found = text_lower(path_name(*file));
        struct strings *absent = main_libraries[i].wine_has_one ? &origins.wine : &origins.missing;
        strings_add(found ? &origins.microsoft : absent, found ? found : pattern);
    }
    if (strings_contain(origins.wine, "msvcp140.dll") || strings_contain(origins.wine, "vcruntime140.dll"))
        origins.warning = text_format("under Wine, /MD programs will load Wine's imitations of %s, which give some "
                                      "wrong results",
                                      strings_join(origins.wine, ", "));
    return origins;
}

#include "wrappers/wine/sources.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/wine.h"

#include <string.h>

/* Bazel's outputs lie below the execution root, and other build systems' below the build folder. */
struct strings wine_source_roots(const struct launcher *launcher, const char *module) {
    struct strings roots = {0};
    for (const char *folder = module; !text_equal(folder, "/");)
        strings_add(&roots, folder = path_parent(folder));
    strings_add_new(&roots, launcher->host_directory);
    return roots;
}

/* The back ends give these names to the folders of the system's headers. */
static const char *system_header(const struct toolchain *toolchain, const char *path) {
    static const char numbers[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    const struct local *local = &toolchain->local;
    const char *const trees[][2] = {
        {"msvc/", local->toolset_root}, {"sdk/", local->sdk_root}, {"cuda/include/", local->cuda_include}};
    const char *rest = text_after_any_case(path, "X:/system/");
    struct strings folders = toolchain_header_folders(toolchain);
    size_t number = rest && *rest && rest[1] == '/' ? strcspn(numbers, text_copy(rest, 1)) : folders.count;
    if (number < folders.count)
        return file_find_any_case(folders.items[number], rest + 2);
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        if (trees[i][1] && (rest = text_after(path, trees[i][0])))
            return file_find_any_case(trees[i][1], rest);
    return NULL;
}

const char *wine_source_path(const struct launcher *launcher, const char *module, const char *recorded) {
    const char *path = wine_to_host(recorded), *rest, *found;
    if ((rest = text_after_any_case(path, "X:/src/")) || (rest = text_after_any_case(path, "W:/")))
        for (path = rest; (rest = text_after(path, "-/"));)
            path = rest;
    path = path_normalize(path);
    if (launcher->toolchain && (found = system_header(launcher->toolchain, path)))
        return found;
    struct strings roots = *path == '/' ? STRINGS("/") : wine_source_roots(launcher, module);
    LIST_FOR_EACH(root, roots)
        if (file_exists(found = file_find_any_case(*root, path + (*path == '/'))))
            return os_real_path(found);
    return path;
}

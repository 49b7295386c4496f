#include "toolchains/find/msvc/layout.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

const char *msvc_target_folder(const char *directory, const char *target) {
    if (!directory)
        return NULL;
    struct strings found = msvc_folders(directory, text_format("%s %s", target, target_named(target)->family));
    return found.count ? found.items[0] : NULL;
}

struct strings msvc_toolset_targets(const struct msvc_toolset *toolset) {
    struct strings names = {0};
    for (size_t i = 0; windows_targets[i].name; i++)
        if (msvc_toolset_libraries(toolset, windows_targets[i].name).count)
            strings_add(&names, windows_targets[i].name);
    return names;
}

struct strings msvc_folders(const char *directory, const char *folders) {
    struct strings names = text_split(folders, " "), found = {0};
    LIST_FOR_EACH(name, names)
        strings_extend(&found, msvc_glob(directory, *name));
    return found;
}

struct strings msvc_glob(const char *directory, const char *pattern) {
    struct strings found = {0}, components = text_split(pattern, "/");
    if (directory_exists(directory))
        strings_add(&found, directory);
    LIST_FOR_EACH(component, components) {
        struct strings parents = found;
        found = (struct strings){0};
        LIST_FOR_EACH(parent, parents) {
            struct strings names = text_equal(*component, "*") ? os_list(*parent) : STRINGS(*component);
            LIST_FOR_EACH(name, names) {
                const char *path = file_find_any_case(*parent, *name);
                if (directory_exists(path))
                    strings_add(&found, path);
            }
        }
    }
    return found;
}

static int newer_first(const void *a, const void *b) {
    return text_compare_versions(path_name(*(const char *const *)b), path_name(*(const char *const *)a));
}

struct strings msvc_versions_in(const char *directory) {
    struct strings all = msvc_glob(directory, "*"), versions = {0};
    LIST_FOR_EACH(path, all) {
        const char *name = path_name(*path);
        if (!name[strspn(name, "0123456789.")] && text_split(name, ".").count > 1)
            strings_add(&versions, *path);
    }
    LIST_SORT(versions, newer_first);
    return versions;
}

const char *msvc_find_program(struct strings directories, const char *name) {
    LIST_FOR_EACH(directory, directories) {
        const char *path = file_find_any_case(*directory, text_concat(name, ".exe"));
        if (file_exists(path))
            return path;
    }
    return NULL;
}

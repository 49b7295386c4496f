#include "wrappers/options/library_files.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

const char *library_file_in(const char *directory, const char *name) {
    const char *stem = path_with_suffix(name, "");
    const char *spellings[] = {name, text_format("lib%s.a", stem), text_format("lib%s.dll.a", stem),
                               text_concat("lib", name), text_concat(stem, ".a")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *path = path_join(directory, spellings[i]);
        if (file_exists(path))
            return path;
    }
    struct strings names = os_list(directory);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        LIST_FOR_EACH(entry, names)
            if (text_equal_any_case(*entry, spellings[i]))
                return path_join(directory, *entry);
    return NULL;
}

const char *library_file_of_caller(const struct invocation *invocation, const char *name) {
    LIST_FOR_EACH(folder, invocation->library_folders) {
        const char *path = library_file_in(*folder, name);
        if (path)
            return path;
    }
    return NULL;
}

#include "wrappers/wine/wine.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

const char *wine_find(const struct toolchain *toolchain) {
    static const char *const usual[] = {"/usr/bin/wine", "/usr/local/bin/wine", "/usr/lib/wine/wine64",
                                        "/usr/lib/wine/wine"};
    const char *wine = toolchain ? toolchain->local.wine : NULL;
    if (file_exists(wine) || (wine = file_find_program("wine")) || (wine = file_find_program("wine64")))
        return wine;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (file_exists(usual[i]))
            return usual[i];
    return NULL;
}

const char *wine_require(const struct toolchain *toolchain, const char *program) {
    const char *wine = wine_find(toolchain);
    if (!wine)
        fail("%s is a Windows program, and there is no wine on PATH or in /usr/bin; install Wine (on Debian: apt "
             "install wine wine64)",
             program);
    return wine;
}

const char *wine_to_windows(const char *path) {
    return path_with_backslashes(!OS_IS_WINDOWS && path[0] == '/' ? text_concat("Z:", path) : path);
}

const char *wine_to_windows_list(struct strings paths) {
    struct strings converted = {0};
    LIST_FOR_EACH(path, paths)
        strings_add(&converted, wine_to_windows(*path));
    return strings_join(converted, ";");
}

const char *wine_to_host(const char *path) {
    const char *rest;
    path = text_replace(path, "\\", "/");
    if ((rest = text_after(path, "//?/")) || (rest = text_after(path, "/?\?/")))
        path = rest;
    rest = OS_IS_WINDOWS ? NULL : text_after_any_case(path, "z:/");
    return rest ? text_concat("/", rest) : path;
}

#include "wrappers/wine/wine.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

const char *wine_find(const struct toolchain *toolchain) {
    static const char *const usual[] = {"/usr/bin/wine", "/usr/local/bin/wine", "/usr/lib/wine/wine64",
                                        "/usr/lib/wine/wine", "/usr/lib/x86_64-linux-gnu/wine/wine"};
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

const char *wine_find_server(const char *wine) {
    /* Distributions keep it in one of these, seen from the folder of wine. */
    struct strings folders = text_split(". ../lib/wine ../lib/x86_64-linux-gnu/wine ../lib/aarch64-linux-gnu/wine "
                                        "../lib64/wine ../libexec/wine",
                                        " ");
    const char *real = os_real_path(wine);
    struct strings homes = STRINGS(path_parent(wine), path_parent(real ? real : wine));
    LIST_FOR_EACH(folder, folders)
        LIST_FOR_EACH(home, homes) {
            const char *server = path_normalize(text_format("%s/%s/wineserver", *home, *folder));
            if (file_exists(server))
                return server;
        }
    return file_find_program("wineserver");
}

const char *wine_server_of(const char *wine) {
    const char *server = wine_find_server(wine);
    if (!server)
        fail("there is no wineserver beside %s, in its lib folder or on PATH; install Wine again", wine);
    return server;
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

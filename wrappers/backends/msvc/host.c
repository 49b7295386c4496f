#include "wrappers/backends/msvc/host.h"

#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/run/wine/wine.h"

#include <string.h>

/* Windows allows 32,767 characters, and cl passes its arguments on, with more of its own. */
enum { COMMAND_LIMIT = 24000 };

const char *msvc_host_path(const char *path) {
    return !OS_IS_WINDOWS && path_is_absolute(path) ? wine_to_windows(path) : path;
}

struct strings msvc_host_includes(const struct toolchain *toolchain) {
    const char *view = toolchain->local.cuda_include;
    struct strings includes = view ? STRINGS(view) : (struct strings){0};
    strings_extend(&includes, toolchain->local.include);
    return includes;
}

/* Bazel keeps the INCLUDE and LIB that it once detected, so of the caller's entries only those of no toolset stay. */
static const char *search_path(const char *variable, struct strings folders) {
    folders = strings_from(folders.items, folders.count);
    struct strings callers = OS_IS_WINDOWS ? file_search_path(variable) : (struct strings){0};
    LIST_FOR_EACH(entry, callers) {
        const char *folder = path_normalize(*entry), *lower = text_lower(folder);
        if (!strstr(lower, "/vc/") && !strstr(lower, "/windows kits/"))
            strings_add_new(&folders, folder);
    }
    return text_format("%s=%s", variable, wine_to_windows_list(folders));
}

struct strings msvc_host_environment(const struct toolchain *toolchain, struct strings includes) {
    const char *path = wine_to_windows_list(toolchain->local.programs);
    if (OS_IS_WINDOWS && os_variable("PATH"))
        path = text_format("%s;%s", path, os_variable("PATH"));
    struct strings environment = STRINGS(search_path("INCLUDE", includes), search_path("LIB", toolchain->local.library),
                                         text_concat("PATH=", path), "VSLANG=1033");
    /* Under Visual Studio's IDE, this sends the tools' output to the IDE instead of to us. */
    if (os_variable("VS_UNICODE_OUTPUT"))
        strings_add(&environment, "VS_UNICODE_OUTPUT");
    /* Wine believes PWD, and Bazel's /proc/self/cwd means another directory to Wine's server. */
    if (!OS_IS_WINDOWS)
        strings_add(&environment, "PWD");
    return environment;
}

void msvc_host_step(const struct toolchain *toolchain, struct step *step, struct strings includes) {
    struct strings environment = msvc_host_environment(toolchain, includes);
    strings_extend(&environment, step->environment);
    step->environment = environment;
    if (!step->limit)
        step->limit = COMMAND_LIMIT;
    if (!OS_IS_WINDOWS && !step->at_path)
        step->at_path = "@Z:";
    wine_step(toolchain, step);
}

struct capture msvc_host_capture(const struct toolchain *toolchain, struct strings argv, const char *directory) {
    struct strings environment = msvc_host_environment(toolchain, toolchain->local.include);
    STRINGS_ADD(&environment, "CL", "_CL_", "LINK", "_LINK_");
    return wine_capture(toolchain,
                        (struct os_command){.argv = argv, .environment = environment, .directory = directory});
}

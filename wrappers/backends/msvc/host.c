#include "wrappers/backends/msvc/host.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/wine.h"

#include <string.h>

struct strings msvc_host_includes(const struct toolchain *toolchain) {
    const char *view = toolchain->local.cuda_include;
    struct strings includes = view ? STRINGS(view) : (struct strings){0};
    strings_extend(&includes, toolchain->local.include);
    return includes;
}

/* As this host's paths. Linux's own separator is read as well. */
static struct strings callers_folders(const char *variable) {
    struct strings entries = text_split(os_variable(variable), ";"), folders = {0};
    LIST_FOR_EACH(entry, entries) {
        const char *text = text_unquote(*entry);
        strings_extend(&folders, !OS_IS_WINDOWS && *text == '/' ? text_split(text, ":") : STRINGS(wine_to_host(text)));
    }
    return folders;
}

static bool is_of_a_toolset(const char *folder) {
    static const char *const patterns[] = {
        "*/vc/tools/msvc/*",       "*/microsoft visual studio 1*.0/vc/*", "*/windows kits/10/include/*",
        "*/windows kits/10/lib/*", "*/windows kits/8.1/include/*",        "*/windows kits/8.1/lib/*",
    };
    const char *lower = text_lower(path_normalize(folder));
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (text_matches(lower, patterns[i]))
            return true;
    return false;
}

static bool is_of_this_toolchain(const struct toolchain *toolchain, const char *folder) {
    const char *path = path_normalize(folder), *root = toolchain->local.toolset_root, *sdk = toolchain->lock.sdk;
    return (root && path_inside(path, root)) || (sdk && strstr(path, text_format("/%s/", sdk)));
}

/* Bazel keeps the INCLUDE and LIB that it once detected, so the toolchain's folders take the place of any toolset's. */
static const char *search_path(const struct toolchain *toolchain, const char *variable, struct strings own) {
    struct strings callers = callers_folders(variable), folders = {0};
    LIST_FOR_EACH(folder, callers) {
        bool is_toolset = is_of_a_toolset(*folder) || strings_contain(own, path_normalize(*folder));
        for (size_t i = 0; is_toolset && i < own.count; i++)
            strings_add_new(&folders, own.items[i]);
        if (**folder && (!is_toolset || is_of_this_toolchain(toolchain, *folder)))
            strings_add_new(&folders, is_toolset ? path_normalize(*folder) : *folder);
    }
    LIST_FOR_EACH(folder, own)
        strings_add_new(&folders, *folder);
    return text_format("%s=%s", variable, wine_to_windows_list(folders));
}

struct strings msvc_host_environment(const struct toolchain *toolchain, struct strings includes) {
    const char *path = wine_to_windows_list(toolchain->local.programs);
    if (OS_IS_WINDOWS && os_variable("PATH"))
        path = text_format("%s;%s", path, os_variable("PATH"));
    struct strings environment =
        STRINGS(search_path(toolchain, "INCLUDE", includes), search_path(toolchain, "LIB", toolchain->local.library),
                text_concat("PATH=", path), "VSLANG=1033");
    /* Under Visual Studio's IDE, this sends the tools' output to the IDE instead of to us. */
    if (os_variable("VS_UNICODE_OUTPUT"))
        strings_add(&environment, "VS_UNICODE_OUTPUT");
    return environment;
}

struct launcher *msvc_host_nvcc_launcher(const struct toolchain *toolchain) {
    return launcher_new(toolchain, !OS_IS_WINDOWS, toolchain_is_reproducible(toolchain) ? VIEW_FIXED : VIEW_SHORT,
                        NULL);
}

bool msvc_host_is_bazel(const struct invocation *invocation) {
    const char *output = invocation ? invocation->output : NULL;
    return (output && text_after(path_normalize(output), "bazel-out/")) ||
           text_equal(path_name(path_parent(os_working_directory())), "execroot");
}

void msvc_host_step(const struct launcher *launcher, struct step *step, struct strings includes) {
    struct strings environment = msvc_host_environment(launcher->toolchain, includes);
    strings_extend(&environment, step->environment);
    step->environment = environment;
    step->launcher = launcher;
}

struct capture msvc_host_capture(const struct toolchain *toolchain, struct strings argv, const char *directory) {
    struct strings environment = msvc_host_environment(toolchain, toolchain->local.include);
    STRINGS_ADD(&environment, "CL", "_CL_", "LINK", "_LINK_", "ML");
    bool wine = launcher_backend_needs_wine(toolchain->settings.backend);
    return launcher_capture(launcher_new(toolchain, wine, VIEW_SHORT, directory),
                            (struct os_command){.argv = argv, .environment = environment});
}

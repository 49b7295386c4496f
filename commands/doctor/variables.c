/* The variables that lead Bazel to Visual C++ and to a shell, as Bazel's windows_cc_configure.bzl reads them. */
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/msvc/discovery.h"

#include <string.h>

static const struct variable {
    const char *name, *id;
    const char *in_wrapper;    /* what it names below a wrapper directory; NULL for a program */
    const char *unquotes_from; /* the Bazel that first removes quotes from it, or NULL */
} variables[] = {
    {"BAZEL_VC", "bazel-vc", "VC", "2.1"},
    {"BAZEL_VS", "bazel-vs", ".", "2.1"},
    {"BAZEL_SH", "bazel-sh", NULL, NULL},
};

/* Until 5.0, Bazel takes Visual C++ for that of 2015 unless its path holds one of these. */
static const struct {
    const char *below, *years;
} year_rules[] = {{"0.25", "2017"}, {"5", "2017 2019"}};

static bool bazel_is_at_least(const struct examination *examination, const char *version) {
    return examination->bazel && version && text_compare_versions(examination->bazel, version) >= 0;
}

static const char *setting_for(const struct variable *variable, const char *root) {
    return fix_variable(variable->name, path_native(path_normalize(path_join(root, variable->in_wrapper))));
}

/* Points the variable at the wrapper directory, if there is one; otherwise lets Bazel look by itself. */
static const char *reset(const struct examination *examination, const struct variable *variable) {
    const struct toolchain *toolchain = examination->toolchain;
    if (variable->in_wrapper && toolchain && directory_exists(path_join(toolchain->directory, "VC")))
        return setting_for(variable, toolchain->directory);
    return fix_variable(variable->name, NULL);
}

static const char *wrapper_around(const char *path) {
    for (int depth = 0; depth < 3; depth++, path = path_parent(path))
        if (file_exists(path_join(path, SETTINGS_FILE)) || file_exists(path_join(path, LOCAL_FILE)))
            return path;
    return NULL;
}

static void check_wrapper(struct examination *examination, const struct variable *variable, const char *path,
                          const char *wrapper) {
    const struct toolchain *toolchain = examination->toolchain;
    if (!os_same_file(path, path_join(wrapper, variable->in_wrapper)))
        report_problem(&examination->report, LEVEL_ERROR, variable->id, setting_for(variable, wrapper),
                       "%s names %s, the wrong level of a wrapper directory", variable->name, path_native(path));
    else if (toolchain && !os_same_file(wrapper, toolchain->directory))
        report_problem(&examination->report, LEVEL_WARNING, variable->id, setting_for(variable, toolchain->directory),
                       "%s leads to another wrapper directory, %s", variable->name, path_native(wrapper));
    else
        report_ok(&examination->report, variable->id, "%s leads to the wrapper directory %s", variable->name,
                  path_native(wrapper));
    const char *examined = examination->call->operands.count ? examination->call->operands.items[0] : "";
    if (!os_same_file(wrapper, examined))
        examine_other_directory(examination, wrapper, variable->name);
}

/* The years that this Bazel wants in the path and does not find there, or NULL. */
static const char *lacking_years(const struct examination *examination, const char *path) {
    for (size_t i = 0; examination->bazel && i < COUNT_OF(year_rules); i++) {
        if (bazel_is_at_least(examination, year_rules[i].below))
            continue;
        struct strings years = text_split(year_rules[i].years, " ");
        LIST_FOR_EACH(year, years)
            if (text_matches(path, text_format("*%s*", *year)))
                return NULL;
        return strings_join(years, " or ");
    }
    return NULL;
}

static void check_install(struct examination *examination, const struct variable *variable, const char *path) {
    struct msvc_machine machine = msvc_discover(path, NULL);
    if (!machine.toolsets.count) {
        report_problem(&examination->report, LEVEL_ERROR, variable->id, reset(examination, variable),
                       "%s names %s, which holds no Visual C++", variable->name, path_native(path));
        return;
    }
    const struct msvc_toolset *toolset = machine.toolsets.items;
    const char *root = toolset->install->root, *years = lacking_years(examination, path);
    const char *own = file_find_any_case(root, variable->in_wrapper);
    if (own && !os_same_file(path, own))
        report_problem(&examination->report, LEVEL_ERROR, variable->id, setting_for(variable, root),
                       "%s names %s, the wrong level of that Visual Studio", variable->name, path_native(path));
    else if (years && toolset->layout == MSVC_LAYOUT_MODERN)
        report_problem(&examination->report, LEVEL_ERROR, variable->id,
                       FIX_COMMAND("vcwrap", "init", "vcwrap", "--vs", path_native(root)),
                       "Bazel %s will report the tools in %s as missing: it knows their layout only by %s in the path",
                       examination->bazel, path_native(path), years);
    else if (examination->toolchain && OS_IS_WINDOWS)
        report_problem(&examination->report, LEVEL_WARNING, variable->id, reset(examination, variable),
                       "%s names Visual Studio itself, so Bazel's own toolchain goes around the wrappers",
                       variable->name);
    else
        report_ok(&examination->report, variable->id, "%s names Visual C++ %s in %s", variable->name, toolset->version,
                  path_native(root));
}

static void check_variable(struct examination *examination, const struct variable *variable) {
    const char *value = os_variable(variable->name);
    if (!value)
        return;
    const char *bare = text_unquote(text_replace(value, "\"", "")), *path = loader_host_path(bare);
    if (!text_equal(bare, value)) {
        bool is_forgiven =
            bazel_is_at_least(examination, variable->unquotes_from) && text_equal(value, text_format("\"%s\"", bare));
        report_problem(&examination->report, is_forgiven ? LEVEL_WARNING : LEVEL_ERROR, variable->id,
                       fix_variable(variable->name, bare),
                       "%s is %s: the %s part of its value, and %s takes them for part of the path", variable->name,
                       value, strpbrk(value, "\"'") ? "quotes are" : "spaces at its ends are",
                       is_forgiven ? "Bazel before 2.1" : "Bazel");
    }
    const char *wrapper = variable->in_wrapper ? wrapper_around(path) : NULL;
    if (!(variable->in_wrapper ? directory_exists(path) : file_exists(path)))
        report_problem(&examination->report, LEVEL_ERROR, variable->id, reset(examination, variable),
                       "%s names %s, which %s%s", variable->name, bare,
                       os_stat(path).kind == OS_MISSING ? "does not exist"
                       : variable->in_wrapper           ? "is not a folder"
                                                        : "is not a program",
                       variable->in_wrapper ? "; Bazel 2.1 and later then picks a Visual Studio without a word" : "");
    else if (wrapper)
        check_wrapper(examination, variable, path, wrapper);
    else if (variable->in_wrapper)
        check_install(examination, variable, path);
}

static void check_companions(struct examination *examination) {
    const char *vc = os_variable("BAZEL_VC"), *version = os_variable("BAZEL_VC_FULL_VERSION");
    if (!vc || !directory_exists(vc = loader_host_path(text_unquote(vc))))
        return;
    const char *toolsets = file_find_any_case(vc, "Tools/MSVC");
    if (version && toolsets && !file_find_any_case(toolsets, version))
        report_problem(&examination->report, LEVEL_ERROR, "bazel-vc", fix_variable("BAZEL_VC_FULL_VERSION", NULL),
                       "BAZEL_VC_FULL_VERSION is %s, but %s has only %s", version, path_native(toolsets),
                       strings_join(os_list(toolsets), ", "));
    if (text_equal(os_variable("USE_CLANG_CL"), "1") && wrapper_around(vc))
        report_problem(&examination->report, LEVEL_WARNING, "bazel-vc", fix_variable("USE_CLANG_CL", NULL),
                       "USE_CLANG_CL makes Bazel run LLVM's tools itself, around the wrappers that BAZEL_VC names");
    const char *vs = os_variable("BAZEL_VS"), *vcpkg = os_variable("VCPKG_VISUAL_STUDIO_PATH");
    if (vs && !os_same_file(loader_host_path(text_unquote(vs)), path_parent(vc)))
        report_problem(&examination->report, LEVEL_WARNING, "bazel-vs", fix_variable("BAZEL_VS", NULL),
                       "BAZEL_VS and BAZEL_VC name different installations, and BAZEL_VC wins");
    if (vcpkg && !os_same_file(loader_host_path(text_unquote(vcpkg)), path_parent(vc)))
        report_problem(&examination->report, LEVEL_WARNING, "bazel-vc",
                       fix_variable("VCPKG_VISUAL_STUDIO_PATH", path_native(path_parent(vc))),
                       "a build through vcpkg uses %s, which VCPKG_VISUAL_STUDIO_PATH chooses, and not BAZEL_VC's",
                       vcpkg);
}

void examine_variables(struct examination *examination) {
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        check_variable(examination, &variables[i]);
    check_companions(examination);
}

/* VC/: Visual Studio 2015's tree and that of 2017 and later in one, since Bazels differ in how they choose. */
#include "support/base/encoding.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/legacy.h"
#include "toolchains/find/msvc/layout.h"
#include "toolchains/write/files.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/wine/wine.h"

#include <string.h>

/* For a back end without a toolset. Bazel needs only a number. */
#define NOMINAL_TOOLSET "14.44.0"

static const char *toolset_of(const struct toolchain *toolchain) {
    return toolchain->lock.toolset ? toolchain->lock.toolset : NOMINAL_TOOLSET;
}

/* Bazel echoes the variables unquoted, through a code page, and splits the line at commas. */
static bool suits_bazel(const char *path) {
    return encoding_is_ascii(path) && !strpbrk(path, ",&^%!;\"<>|");
}

/* A folder for vcvarsall.bat: those that Bazel cannot read back are left out, since the wrappers need none of them. */
static const char *batch_path_list(struct strings paths) {
    struct strings fit = {0};
    LIST_FOR_EACH(path, paths) {
        const char *spelled = suits_bazel(*path) ? *path : os_short_path(*path);
        if (suits_bazel(spelled))
            strings_add(&fit, spelled);
    }
    return fit.count ? wine_to_windows_list(fit) : NULL;
}

/* The batch expression for the folder in %%d. */
static const char *own_folder(const struct toolchain *toolchain) {
    return suits_bazel(toolchain->directory) ? "%%~fd" : "%%~fsd";
}

/* Bazel stops at an empty variable. */
static const char *batch_value(const struct toolchain *toolchain, struct strings paths) {
    const char *list = batch_path_list(paths);
    return list ? list : batch_path_list(STRINGS(toolchain->directory)) ? own_folder(toolchain) : "%SystemRoot%";
}

static void write_script(struct survey *survey, const char *relative, const char *text) {
    files_write(survey, relative, text_replace(text, "\n", "\r\n"));
}

/* nvcc insists that the cl which it was given is the first on PATH, so each script puts its own tree's there. */
static void write_vcvars(struct survey *survey, const char *relative, const char *programs) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *vc = ".";
    for (size_t depth = text_split(relative, "/").count; depth > 2; depth--)
        vc = text_equal(vc, ".") ? ".." : text_concat(vc, "\\..");
    bool on_path = batch_path_list(STRINGS(toolchain->directory)) != NULL;
    struct strings values =
        STRINGS("vc", vc, "programs", text_format("%s\\..\\%s", vc, path_with_backslashes(programs)));
    STRINGS_ADD(&values, "program_folder", on_path ? own_folder(toolchain) : "%SystemRoot%");
    STRINGS_ADD(&values, "include", batch_value(toolchain, msvc_host_includes(toolchain)));
    STRINGS_ADD(&values, "library", batch_value(toolchain, toolchain->local.library));
    STRINGS_ADD(
        &values, "sdk_root",
        batch_value(toolchain, toolchain->local.sdk_root ? STRINGS(toolchain->local.sdk_root) : (struct strings){0}));
    STRINGS_ADD(&values, "toolset", toolset_of(toolchain), "sdk", toolchain->lock.sdk ? toolchain->lock.sdk : "10.0");
    write_script(survey, relative, template_fill("vc/vcvars.bat.tpl", values));
}

static void write_programs(struct survey *survey, const char *folder, const char *target) {
    struct strings names = STRINGS("cl", "link", "lib", "dumpbin", "undname", "rc", "mt");
    if (target_named(target)->assembler)
        strings_add(&names, target_named(target)->assembler);
    LIST_FOR_EACH(name, names)
        files_write_wrapper(survey, text_format("%s/%s.exe", folder, *name));
}

/* Bazel keeps the path of the cl that it once found, so the folders of earlier toolsets stay, and lead to today's. */
static struct strings toolset_folders(const struct toolchain *toolchain) {
    struct strings folders = STRINGS(toolset_of(toolchain));
    struct strings earlier = msvc_versions_in(path_join(toolchain->directory, "VC/Tools/MSVC"));
    LIST_FOR_EACH(folder, earlier)
        strings_add_new(&folders, path_name(*folder));
    return folders;
}

static const char *modern_folder(const char *version, const char *target) {
    return text_format("VC/Tools/MSVC/%s/bin/HostX64/%s", version, target);
}

static const char *powershell_string(const char *text) {
    /* PowerShell takes the typographic single quotes as quotes too. */
    struct strings quotes = STRINGS("'", "\u2018", "\u2019", "\u201A", "\u201B");
    LIST_FOR_EACH(quote, quotes)
        text = text_replace(text, *quote, text_concat(*quote, *quote));
    return text_format("'%s'", text);
}

/* Bazel calls vcvarsall.bat from a batch file of its own, which mangles some paths. */
static const char *bazel_vc(const struct toolchain *toolchain) {
    const char *directory = toolchain->directory;
    const char *spelled = suits_bazel(directory) ? directory : os_short_path(directory);
    if (!encoding_is_ascii(spelled) || strpbrk(spelled, "%^"))
        warn("Bazel cannot use %s as BAZEL_VC, since its batch file mangles %%, ^ and letters beyond ASCII, and this "
             "volume has no 8.3 names; use --config=vcwrap, or run init in another directory",
             path_native(directory));
    return path_native(path_join(spelled, "VC"));
}

static void write_environment_scripts(struct survey *survey, const char *programs) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *vc = bazel_vc(toolchain);
    /* vcvarsall.bat leaves a folder off PATH if Bazel could not read its name back. */
    const char *search_path = batch_path_list(STRINGS(toolchain->directory))
                                  ? ""
                                  : text_format("set \"PATH=%%~dp0%s;%%PATH%%\"\n", path_with_backslashes(programs));
    write_script(survey, "vcwrap-env.cmd",
                 template_fill("vc/environment.cmd.tpl",
                               STRINGS("directory", own_folder(toolchain), "search_path", search_path)));
    if (strchr(toolchain->directory, '%')) {
        strings_add(&survey->found,
                    "vcwrap-env.cmd cannot work here, since cmd mangles the % in this directory's name");
        write_script(survey, "vcwrap-env.cmd", template_text("vc/unusable.cmd"));
    }
    struct strings values = STRINGS("bazel_vc", powershell_string(vc));
    STRINGS_ADD(&values, "programs", powershell_string(path_native(programs)));
    STRINGS_ADD(&values, "include", powershell_string(wine_to_windows_list(msvc_host_includes(toolchain))));
    STRINGS_ADD(&values, "library", powershell_string(wine_to_windows_list(toolchain->local.library)));
    /* Without a BOM, Windows PowerShell reads a script in the ANSI code page. */
    write_script(survey, "vcwrap-env.ps1", text_concat("\uFEFF", template_fill("vc/environment.ps1.tpl", values)));

    const char *script = path_native(path_join(toolchain->directory, "vcwrap-env"));
    STRINGS_ADD(&survey->usage, "To have Bazel's own toolchain use it, as a Visual Studio:",
                text_format(strpbrk(vc, " &()^") ? "  set \"BAZEL_VC=%s\"" : "  set BAZEL_VC=%s", vc),
                text_format("  or, with cl on PATH too: \"%s.cmd\" in cmd, & %s in PowerShell", script,
                            powershell_string(text_concat(script, ".ps1"))));
}

void write_vc(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    if (toolchain->settings.backend->abi == ABI_LINUX)
        return;
    const char *target = toolchain->settings.target->name;
    struct strings versions = toolset_folders(toolchain), names = STRINGS(target);
    if (toolchain->local.programs_x64.count)
        strings_add(&names, TARGET_X64->name);
    LIST_FOR_EACH(name, names) {
        LIST_FOR_EACH(version, versions)
            write_programs(survey, modern_folder(*version, *name), *name);
        write_programs(survey, text_equal(*name, "x64") ? "VC/bin/amd64" : text_concat("VC/bin/amd64_", *name), *name);
    }
    const char *programs = modern_folder(versions.items[0], target);
    write_vcvars(survey, "VC/Auxiliary/Build/vcvarsall.bat", programs);
    write_vcvars(survey, "VC/Auxiliary/Build/vcvars64.bat", programs);
    write_vcvars(survey, "VC/vcvarsall.bat", "VC/bin/amd64");
    write_vcvars(survey, "VC/bin/amd64/vcvars64.bat", "VC/bin/amd64");
    write_script(survey, "VC/Redist/README.txt", template_fill("vc/Redist.txt", (struct strings){0}));
    if (OS_IS_WINDOWS)
        write_environment_scripts(survey, programs);
}

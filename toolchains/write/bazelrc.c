/* vcwrap.bazelrc: the flags that select the toolchain, for one version of Bazel. */
#include "toolchains/write/repository.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/write/template.h"
#include "wrappers/wine/wine.h"

#include <string.h>

const char *repository_rc_word(const char *text) {
    const char *quoted = quoting_quote(QUOTING_GNU, text);
    return *quoted != '"' && strchr(quoted, '#') ? text_format("\"%s\"", quoted) : quoted;
}

struct rc {
    const struct survey *survey;
    const char *name;
    struct strings lines;
};

static void add(struct rc *rc, const char *flag, const char *value) {
    strings_add(&rc->lines, text_format("build:%s %s", rc->name, repository_rc_word(text_concat(flag, value))));
}

/* Once MODULE.bazel names the module, every command needs to know where it lies, also without the config. On Windows
 * the user adds this line: there the file also serves BAZEL_VC, with Bazels and workspaces that would reject it. */
static const char *module_override(const struct survey *survey, const char *name) {
    const char *flag = text_format("--override_module=%s=%s", name, survey->toolchain.directory);
    return text_concat("common ", repository_rc_word(flag));
}

static void select_toolchain(struct rc *rc) {
    const struct survey *survey = rc->survey;
    const struct target *target = survey->toolchain.settings.target;
    bool for_host = target == (OS_IS_WINDOWS ? TARGET_X64 : &target_linux);
    const char *package = text_format("@%s//:", rc->name), *directory = survey->toolchain.directory;
    if (repository_is_at_least(survey, "7") && !OS_IS_WINDOWS)
        strings_add(&rc->lines, module_override(survey, rc->name));
    else if (repository_is_at_least(survey, "6"))
        add(rc, "--override_module=", text_format("%s=%s", rc->name, directory));
    if (!repository_is_at_least(survey, "8"))
        add(rc, "--override_repository=", text_format("%s=%s", rc->name, directory));
    add(rc, "--cpu=", target->cpu); /* it names the output folder, and many projects still select on it */
    if (repository_is_at_least(survey, "7")) {
        add(rc, "--incompatible_enable_cc_toolchain_resolution", "");
        add(rc, "--platforms=", text_concat(package, repository_platform(survey)));
        add(rc, "--extra_toolchains=", text_concat(package, "all"));
        return;
    }
    add(rc, "--crosstool_top=", text_concat(package, "toolchain"));
    add(rc,
        "--host_crosstool_top=", for_host ? text_concat(package, "toolchain") : "@bazel_tools//tools/cpp:toolchain");
    if (repository_is_at_least(survey, "4")) { /* for projects that select on constraints, or resolve toolchains */
        add(rc, "--platforms=", text_concat(package, repository_platform(survey)));
        add(rc, "--extra_toolchains=", text_concat(package, "all"));
    } else if (!for_host) { /* these versions derive a platform from --cpu, and then find no toolchain for it */
        add(rc, "--platforms=", "@bazel_tools//platforms:host_platform");
    }
}

static void allow_wine(struct rc *rc) {
    const char *directory = rc->survey->toolchain.directory, *prefixes = path_join(directory, WINE_FOLDER);
    directory_make(prefixes);
    add(rc, "--sandbox_writable_path=", prefixes);
    add(rc, "--test_env=", "WINEPREFIX");
    /* The command is part of each test's cache key, and a label is the same in every checkout. */
    struct strings command = STRINGS(path_join(directory, "bin/vcwrap"), "run", directory, "--");
    add(rc, "--run_under=",
        repository_is_at_least(rc->survey, "4") ? text_format("@%s//:run", rc->name)
                                                : quoting_join(QUOTING_SHELL, command, " "));
}

/* A toolset that was not installed, such as a fetched one, has put no runtime DLLs where Windows looks for them. */
static bool lacks_dlls(const struct toolchain *toolchain) {
    const char *root = os_variable("SystemRoot");
    const char *system = path_join(root ? root : "C:/Windows",
                                   toolchain->settings.target == target_named("x86") ? "SysWOW64" : "System32");
    struct strings dlls = msvc_runtime_files(toolchain);
    LIST_FOR_EACH(dll, dlls)
        if (text_after_any_case(path_name(*dll), "vcruntime") && !file_exists(path_join(system, path_name(*dll))))
            return true;
    return false;
}

/* The line without a config serves BAZEL_VC. */
static void supply_dlls(struct rc *rc, struct survey *survey) {
    static const char program[] = "runtime/run.exe";
    files_write_wrapper(survey, program);
    const char *command = quoting_quote(QUOTING_SHELL, path_join(survey->toolchain.directory, program));
    const char *flag = repository_rc_word(text_concat("--run_under=", command));
    STRINGS_ADD(&rc->lines, text_concat("test ", flag), text_format("test:%s %s", rc->name, flag));
}

static struct strings usage_of(const struct survey *survey, const char *name) {
    const char *path = path_join(survey->toolchain.directory, "vcwrap.bazelrc");
    struct strings usage = STRINGS("To build with it, add this line to the end of your project's .bazelrc:", "",
                                   text_concat("    import ", repository_rc_word(path)), "");
    if (repository_is_at_least(survey, "7"))
        STRINGS_ADD(&usage, "With Bzlmod, which is on unless you turn it off, also add this line to MODULE.bazel:", "",
                    text_format("    bazel_dep(name = \"%s\")", name), "");
    if (repository_is_at_least(survey, "7") && OS_IS_WINDOWS)
        STRINGS_ADD(&usage, "and this one to .bazelrc, for the commands that you run without the config:", "",
                    text_concat("    ", module_override(survey, name)), "");
    STRINGS_ADD(&usage, "Then:", "", text_format("    bazel build --config=%s //...", name));
    return usage;
}

void bazelrc_write(struct survey *survey) {
    struct rc rc = {survey, survey->toolchain.settings.name, {0}};
    select_toolchain(&rc);
    if (!OS_IS_WINDOWS && survey->toolchain.settings.target != &target_linux)
        allow_wine(&rc);
    if (OS_IS_WINDOWS && lacks_dlls(&survey->toolchain))
        supply_dlls(&rc, survey);
    strings_extend(&rc.lines, survey->bazelrc);
    files_write(survey, "vcwrap.bazelrc",
                template_fill("repository/bazelrc.tpl",
                              STRINGS("name", rc.name, "bazel", survey->bazel, "id", toolchain_id(&survey->toolchain),
                                      "lines", strings_join(rc.lines, "\n"))));
    struct strings usage = usage_of(survey, rc.name);
    if (survey->usage.count)
        strings_add(&usage, "");
    strings_extend(&usage, survey->usage);
    survey->usage = usage;
}

#include "toolchains/write/repository.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/bazel_version.h"
#include "toolchains/write/features.h"
#include "toolchains/write/template.h"

#include <string.h>

#define USUAL_BAZEL "7"

void repository_choose_bazel(struct survey *survey) {
    const char *setting = survey->toolchain.settings.bazel;
    struct bazel_version bazel = {bazel_version_parse(setting), "--bazel or vcwrap.ini"};
    if (*setting && (!bazel.version || text_compare_versions(bazel.version, "0.19") < 0))
        fail_usage("the Bazel version cannot be \"%s\"; use one from 0.19 on, such as 7.7.1", setting);
    if (!bazel.version)
        bazel = bazel_version_requested(os_working_directory());
    if (!bazel.version)
        bazel = bazel_version_installed();
    survey->bazel = bazel.version ? bazel.version : USUAL_BAZEL;
    if (!repository_is_at_least(survey, "0.24") && !OS_IS_WINDOWS && !encoding_is_ascii(survey->toolchain.directory))
        fail("Bazel %s crashes on a CROSSTOOL file whose path has letters beyond ASCII; name another directory",
             survey->bazel);
    if (bazel.version)
        strings_add(&survey->found, text_format("Bazel %s, as %s says", bazel.version, bazel.source));
    else
        strings_add(&survey->found,
                    "No Bazel was found, so the files are for Bazel " USUAL_BAZEL "; --bazel VERSION chooses another");
}

bool repository_is_at_least(const struct survey *survey, const char *version) {
    return text_compare_versions(survey->bazel, version) >= 0;
}

static const char *constraints(const struct survey *survey, const char *os, const char *processor) {
    if (repository_is_at_least(survey, "1"))
        return template_starlark_list(
            STRINGS(text_concat("@platforms//os:", os), text_concat("@platforms//cpu:", processor)));
    return template_starlark_list(
        STRINGS(text_concat("@bazel_tools//platforms:", os),
                text_concat("@bazel_tools//platforms:", text_equal(processor, "arm64") ? "aarch64" : processor)));
}

static struct strings template_values(struct survey *survey) {
    const struct target *target = survey->toolchain.settings.target;
    const struct settings *settings = &survey->toolchain.settings;
    bool native = target == &target_linux;
    const char *family = survey->toolchain.lock.compiler_family;
    return STRINGS(
        "name", settings->name, "cpu", target->cpu, "compiler", native ? (family ? family : "gcc") : "msvc-cl",
        "assembler", target->assembler ? target->assembler : TARGET_X64->assembler, "platform",
        text_format("%s_%s", target->os, target->processor), "target_constraints",
        constraints(survey, target->os, target->processor), "host_constraints",
        constraints(survey, OS_IS_WINDOWS ? "windows" : "linux", "x86_64"), "suffix", OS_PROGRAM_SUFFIX, "definitions",
        repository_is_at_least(survey, "8") ? "@rules_cc//cc" : "@bazel_tools//tools/cpp", "allow_empty",
        repository_is_at_least(survey, "1") ? " allow_empty = True," : "", "targets", buffer_text(&survey->build));
}

/* Bazel before 0.24 reads a toolchain only from a text file. */
static void write_crosstool(struct survey *survey, struct strings values) {
    if (survey->toolchain.settings.target == &target_linux)
        fail("the native back end needs Bazel 0.24 or later, not %s; choose one with --bazel", survey->bazel);
    files_write(survey, "CROSSTOOL", template_fill("crosstool/CROSSTOOL.tpl", values));
    files_write(survey, "BUILD", template_fill("crosstool/BUILD.tpl", values));
}

static void write_starlark(struct survey *survey, struct strings values) {
    bool native = survey->toolchain.settings.target == &target_linux;
    files_write(survey, "features.bzl", template_fill("repository/features.bzl.tpl", values));
    files_write(survey, "config.bzl",
                template_fill(native ? "repository/linux.bzl.tpl" : "repository/windows.bzl.tpl", values));
    struct strings plain = STRINGS("program.bzl", "resources.bzl", "selection.bzl");
    LIST_FOR_EACH(name, plain)
        files_write(survey, *name, template_fill(path_join("repository", *name), values));
    files_write(survey, "BUILD", template_fill("repository/BUILD.tpl", values));
}

/* What `vcwrap run` reads on a remote worker. Before Bazel 7.4, no runfile may have a space in its name. */
static struct strings run_files(const struct survey *survey) {
    struct strings files = STRINGS(SETTINGS_FILE, LOCK_FILE, PORTABLE_FILE);
    LIST_FOR_EACH(folder, survey->toolchain.local.runtime) {
        const char *relative = path_inside(*folder, survey->toolchain.directory);
        if (!relative || !text_after(relative, PORTABLE_FOLDER "/") || strstr(relative, "/cuda/") ||
            (strchr(relative, ' ') && !repository_is_at_least(survey, "7.4")))
            continue;
        struct strings names = directory_files(*folder);
        LIST_FOR_EACH(name, names)
            strings_add_new(&files, path_join(relative, *name));
    }
    return files;
}

/* Returns the values that say which files each kind of action has as inputs. */
static struct strings declare_inputs(struct survey *survey) {
    const char *portable = repository_is_at_least(survey, "1") ? toolchain_portable_text(&survey->toolchain) : NULL;
    struct strings values =
        STRINGS("run_files", template_starlark_list(portable ? run_files(survey) : (struct strings){0}));
    struct strings groups = STRINGS("all_files", "archiver_files", "compiler_files", "linker_files");
    LIST_FOR_EACH(group, groups)
        STRINGS_ADD(&values, *group, portable ? *group : "wrapper_files");
    if (portable) {
        files_write(survey, PORTABLE_FILE, portable);
        buffer_add_text(&survey->build, template_fill("repository/portable.BUILD.tpl", (struct strings){0}));
    }
    return values;
}

void repository_write(struct survey *survey) {
    struct strings values = declare_inputs(survey);
    strings_extend(&values, template_values(survey));
    strings_extend(&values, features_write(survey));
    files_write(survey, "WORKSPACE", template_fill("repository/WORKSPACE.tpl", values));
    files_write(survey, "MODULE.bazel", template_fill("repository/MODULE.bazel.tpl", values));
    files_write(survey, ".bazelignore", template_fill("repository/bazelignore", values));
    files_write(
        survey, "compat.bzl",
        template_fill(repository_is_at_least(survey, "9") ? "repository/rules_cc.bzl" : "repository/builtin.bzl",
                      values));
    (repository_is_at_least(survey, "0.24") ? write_starlark : write_crosstool)(survey, values);
    bazelrc_write(survey);
}

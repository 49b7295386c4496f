#include "toolchains/write/repository.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/bazel_version.h"
#include "toolchains/write/features.h"
#include "toolchains/write/runtime.h"
#include "toolchains/write/template.h"

#include <stdlib.h>

#define USUAL_BAZEL "7"

/* The generated files would stand in for a repository that Bazel, or they themselves, need. */
static void check_name(const char *name) {
    static const char taken[] = "abseil-cpp apple_support bazel_features bazel_skylib bazel_tools buildozer "
                                "host_platform platforms protobuf remote_coverage_tools zlib";
    if (text_among(name, taken) || text_after(name, "rules_") || text_after(name, "local_config_"))
        fail_usage("the name cannot be \"%s\", since Bazel itself or its rules have a repository of that name; choose "
                   "another",
                   name);
    if (text_ends(name, "-") || text_ends(name, "_"))
        fail_usage("the name cannot be \"%s\"; Bazel takes only one that ends with a letter or a digit", name);
}

void repository_choose_bazel(struct survey *survey) {
    if (!survey->toolchain.local.module) /* whose repository has the name that Bazel gave it */
        check_name(survey->toolchain.settings.name);
    const char *setting = survey->toolchain.settings.bazel;
    struct bazel_version bazel = {bazel_version_parse(setting), "--bazel or vcwrap.ini"};
    if (*setting && (!bazel.version || text_compare_versions(bazel.version, "0.19") < 0))
        fail_usage("the Bazel version cannot be \"%s\"; use one from 0.19 on, such as 7.7.1", setting);
    if (!bazel.version)
        bazel = bazel_version_in_use(os_working_directory());
    survey->bazel = bazel.version ? bazel.version : USUAL_BAZEL;
    if (!repository_is_at_least(survey, "0.24") && !OS_IS_WINDOWS && !encoding_is_ascii(survey->toolchain.directory))
        fail("Bazel %s crashes on a CROSSTOOL file whose path has letters beyond ASCII; name another directory",
             survey->bazel);
    if (bazel.version)
        strings_add(&survey->found, text_format("Bazel %s, as %s says", bazel.version, bazel.source));
    else
        strings_add(&survey->found,
                    text_format("%s, so the files are for Bazel " USUAL_BAZEL "; --bazel VERSION chooses another",
                                bazel.source ? text_format("Which Bazel %s runs is unknown", bazel.source)
                                             : "No Bazel was found"));
}

bool repository_is_at_least(const struct survey *survey, const char *version) {
    return text_compare_versions(survey->bazel, version) >= 0;
}

const char *repository_platform(const struct survey *survey) {
    const struct target *target = survey->toolchain.settings.target;
    return text_format("%s_%s", target->os, target->processor);
}

static struct strings template_values(const struct survey *survey) {
    const struct settings *settings = &survey->toolchain.settings;
    const struct target *target = settings->target;
    const char *family = survey->toolchain.lock.compiler_family;
    struct strings values = STRINGS("name", settings->name, "backend", settings->backend->name, "cpu", target->cpu);
    STRINGS_ADD(&values, "compiler", target == &target_linux ? (family ? family : "gcc") : "msvc-cl");
    STRINGS_ADD(&values, "assembler", target->assembler ? target->assembler : TARGET_X64->assembler);
    STRINGS_ADD(&values, "platform", repository_platform(survey), "suffix", OS_PROGRAM_SUFFIX);
    STRINGS_ADD(&values, "old_processor", text_replace(target->processor, "arm64", "aarch64"));
    STRINGS_ADD(&values, "definitions",
                repository_is_at_least(survey, "8") ? "@rules_cc//cc" : "@bazel_tools//tools/cpp");
    STRINGS_ADD(&values, "allow_empty", repository_is_at_least(survey, "1") ? " allow_empty = True," : "");
    return values;
}

/* Copies these files of templates/repository. */
static void write_plain(struct survey *survey, const char *names) {
    struct strings each = text_split(names, " ");
    LIST_FOR_EACH(name, each)
        files_write(survey, *name, template_text(path_join("repository", *name)));
}

/* The files that say what the repository is. Of a repository of the module's, the module says that itself. */
static void write_identity(struct survey *survey, struct strings values) {
    struct strings numbers = text_split(survey->bazel, ".");
    LIST_FOR_EACH(number, numbers)
        *number = text_format("%lu", strtoul(*number, NULL, 10));
    bool follows_rules_cc = repository_is_at_least(survey, "7");
    STRINGS_ADD(&values, "bazel_numbers", text_format("(%s,)", strings_join(numbers, ", ")), "module", "None");
    STRINGS_ADD(&values, "host", OS_IS_WINDOWS ? "\"windows_x86_64\"" : "\"linux_x86_64\"");
    STRINGS_ADD(&values, "own_platform", template_starlark_string(repository_platform(survey)));
    STRINGS_ADD(&values, "defaults_repository",
                follows_rules_cc ? template_text("repository/defaults.MODULE.tpl") : "");
    files_write(survey, "context.bzl", template_fill("repository/context.bzl.tpl", values));
    files_write(survey, "WORKSPACE", template_fill("repository/WORKSPACE.tpl", values));
    files_write(survey, "MODULE.bazel", template_fill("repository/MODULE.bazel.tpl", values));
    if (follows_rules_cc)
        write_plain(survey, "defaults.bzl");
}

/* Bazel before 0.24 reads a toolchain only from a text file. */
static void write_crosstool(struct survey *survey, struct strings values) {
    if (survey->toolchain.settings.target == &target_linux)
        fail("the native back end needs Bazel 0.24 or later, not %s; choose one with --bazel", survey->bazel);
    STRINGS_ADD(&values, "targets", buffer_text(&survey->build));
    /* TensorFlow's GPU libraries need what gnu_archive_names gives, and no feature can change a name in this file. */
    bool is_gnu = survey->toolchain.lock.cuda;
    STRINGS_ADD(&values, "archive_prefix", is_gnu ? "lib" : "", "archive_suffix", is_gnu ? ".a" : ".lib",
                "whole_suffix", is_gnu ? ".lo" : ".lo.lib");
    files_write(survey, "CROSSTOOL", template_fill("crosstool/CROSSTOOL.tpl", values));
    files_write(survey, "BUILD", template_fill("crosstool/BUILD.tpl", values));
}

static void write_starlark(struct survey *survey, struct strings values) {
    bool native = survey->toolchain.settings.target == &target_linux;
    strings_extend(&values, runtime_write(survey));
    files_write(survey, "features.bzl", template_fill("repository/features.bzl.tpl", values));
    files_write(survey, "config.bzl",
                template_fill(native ? "repository/linux.bzl.tpl" : "repository/windows.bzl.tpl", values));
    write_plain(survey, "configuration.bzl program.bzl resources.bzl selection.bzl");
    if (repository_is_at_least(survey, "6"))
        write_plain(survey, "precompiled.bzl");
    if (repository_is_at_least(survey, "7")) {
        write_plain(survey, "launcher.sh running.bzl under_wine.sh windows_program.bzl");
        buffer_add_text(&survey->build, template_fill("repository/running.BUILD.tpl", values));
    }
    STRINGS_ADD(&values, "targets", buffer_text(&survey->build));
    files_write(survey, "BUILD", template_fill("repository/BUILD.tpl", values));
}

/* Returns the values that say which files each kind of action has as inputs. */
static struct strings declare_inputs(struct survey *survey) {
    const char *portable = repository_is_at_least(survey, "1") ? toolchain_portable_text(&survey->toolchain) : NULL;
    struct strings values = {0};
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
    if (!survey->toolchain.local.module)
        write_identity(survey, values);
    files_write(survey, ".bazelignore", template_fill("repository/bazelignore", values));
    const char *init = template_starlark_string(toolchain_init_command(&survey->toolchain));
    files_write(survey, "version.bzl",
                template_fill("repository/version.bzl.tpl", STRINGS("bazel", survey->bazel, "init", init)));
    files_write(
        survey, "compat.bzl",
        template_fill(repository_is_at_least(survey, "9") ? "repository/rules_cc.bzl" : "repository/builtin.bzl",
                      values));
    (repository_is_at_least(survey, "0.24") ? write_starlark : write_crosstool)(survey, values);
    bazelrc_write(survey);
}

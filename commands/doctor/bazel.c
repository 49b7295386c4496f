/* Bazel's version against the project's wishes, and the options that choose its C++ toolchain. */
#include "commands/doctor/examination.h"
#include "commands/doctor/frameworks.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "toolchains/find/bazel_version.h"
#include "toolchains/find/places.h"

#include <string.h>

/* The first two quoted texts that follow `mark` on a line, where the first is a version. */
static struct strings quoted_versions(const char *text, const char *mark) {
    for (const char *at = text; (at = strstr(at, mark)); at++) {
        const char *rest = at + strlen(mark);
        struct strings parts = text_split(text_copy(rest, strcspn(rest, "\n")), " =,'\"()\r");
        if (parts.count && strspn(parts.items[0], "0123456789"))
            return parts;
    }
    return (struct strings){0};
}

static const char *install_bazel(const char *version) {
    return text_format("install Bazel %s from https://github.com/bazelbuild/bazel/releases/tag/%s, or install Bazelisk "
                       "and run: %s",
                       version, version, fix_variable("USE_BAZEL_VERSION", version));
}

/* Bazel itself ignores .bazelversion, so a mismatch shows only later, as errors in Starlark. Bazelisk obeys it. Returns
 * whether the project names a version. */
static bool check_version(struct examination *examination) {
    struct bazel_version wanted =
        bazel_version_requested(examination->workspace ? examination->workspace : os_working_directory());
    struct bazel_version installed = bazel_version_installed();
    struct report *report = &examination->report;
    examination->bazel = installed.version ? installed.version : wanted.version;
    if (!installed.source)
        report_problem(report, LEVEL_WARNING, "bazel",
                       wanted.version ? install_bazel(wanted.version)
                                      : "install Bazelisk from https://bazel.build/install",
                       "there is no bazel on PATH%s",
                       wanted.version ? text_format(", and %s asks for %s", wanted.source, wanted.version) : "");
    else if (!examination->bazel)
        report_problem(report, LEVEL_WARNING, "bazel", "write the version that you want into .bazelversion",
                       "which Bazel %s runs is unknown", installed.source);
    else if (!installed.version)
        report_ok(report, "bazel", "%s is taken for Bazelisk, which runs Bazel %s as %s asks", installed.source,
                  wanted.version, wanted.source);
    else if (wanted.version && !python_version_meets(installed.version, text_format("==%s.*", wanted.version)))
        report_problem(report, LEVEL_ERROR, "bazel", install_bazel(wanted.version),
                       "%s is Bazel %s, but %s asks for %s", installed.source, installed.version, wanted.source,
                       wanted.version);
    else
        report_ok(report, "bazel", "%s is Bazel %s%s", installed.source, installed.version,
                  wanted.version ? text_format(", as %s asks", wanted.source) : "");
    return wanted.version != NULL;
}

const char *examine_written_for(const struct toolchain *toolchain) {
    static const char mark[] = " for Bazel ";
    const char *text = file_try_text(path_join(toolchain->directory, "vcwrap.bazelrc"), MEBIBYTE);
    return text && strstr(text, mark) ? bazel_version_parse(strstr(text, mark) + strlen(mark)) : NULL;
}

/* The flags and the toolchain's form change with Bazel's major version, and before 1.0 with its minor one. */
static void check_written_for(struct examination *examination) {
    const char *directory = examination->toolchain->directory, *written = examine_written_for(examination->toolchain);
    if (!written)
        return;
    struct strings series = text_split(written, ".");
    series.count = series.count > 1 && text_equal(series.items[0], "0") ? 2 : 1;
    if (!python_version_meets(examination->bazel, text_format("==%s.*", strings_join(series, "."))))
        report_problem(&examination->report, LEVEL_WARNING, "wrapper-bazel",
                       FIX_COMMAND("vcwrap", "init", path_native(directory), "--bazel", examination->bazel),
                       "%s was written for Bazel %s, and %s is in use", path_native(directory), written,
                       examination->bazel);
}

const char *examine_tensorflow_version(const char *workspace) {
    const char *header = file_try_text(path_join(workspace, "tensorflow/core/public/version.h"), MEBIBYTE);
    long major = macros_number(header, "TF_MAJOR_VERSION");
    return major < 0 ? NULL : text_format("%ld.%ld", major, macros_number(header, "TF_MINOR_VERSION"));
}

/* Where configure.py states no range and there is no .bazelversion. */
static void check_tested_version(struct examination *examination) {
    const char *version = examine_tensorflow_version(examination->workspace);
    const struct tensorflow_release *release = version ? tensorflow_release_find(version) : NULL;
    if (release && text_compare_versions(examination->bazel, release->bazel) == 0)
        report_ok(&examination->report, "bazel-tensorflow", "TensorFlow %s was tested with this Bazel", version);
    else if (release)
        report_problem(&examination->report, LEVEL_WARNING, "bazel-tensorflow", install_bazel(release->bazel),
                       "TensorFlow %s was tested with Bazel %s; whether %s builds it is unknown", version,
                       release->bazel, examination->bazel)
            ->source = release->source;
    else
        report_problem(&examination->report, LEVEL_WARNING, "bazel-tensorflow",
                       "see https://www.tensorflow.org/install/source#tested_build_configurations",
                       "which Bazel this TensorFlow needs is unknown: its source does not say");
}

/* Up to 1.14 the range is the arguments of a call, and from then until 2.9 two constants. */
static void check_tensorflow_range(struct examination *examination, const char *configure, bool is_pinned) {
    struct strings least = quoted_versions(configure, "_TF_MIN_BAZEL_VERSION");
    struct strings most = quoted_versions(configure, "_TF_MAX_BAZEL_VERSION");
    if (!least.count) {
        least = quoted_versions(configure, "check_bazel_version(");
        most = strings_tail(least, 1);
    }
    if (!least.count) {
        if (!is_pinned)
            check_tested_version(examination);
        return;
    }
    const char *version = examination->bazel, *lowest = least.items[0], *highest = most.count ? most.items[0] : NULL;
    const char *range = highest ? text_format("%s to %s", lowest, highest) : text_concat(lowest, " or newer");
    if (text_compare_versions(version, lowest) >= 0 && (!highest || text_compare_versions(version, highest) <= 0))
        report_ok(&examination->report, "bazel-tensorflow", "TensorFlow's configure.py takes Bazel %s", range);
    else
        report_problem(&examination->report, LEVEL_ERROR, "bazel-tensorflow",
                       install_bazel(highest && !strstr(highest, ".99") ? highest : lowest),
                       "TensorFlow's configure.py takes Bazel %s, not %s", range, version);
}

static const char *place_of(const struct bazelrc_setting *setting) {
    return setting->line ? setting->line->place : "the command line";
}

/* The last --crosstool_top that is not --config=cuda's own, if that one comes later and differs. */
static const struct bazelrc_setting *loser(struct bazelrc_settings all, struct bazelrc_settings of_cuda) {
    const struct bazelrc_setting *winner = &all.items[all.count - 1], *cuda = &of_cuda.items[of_cuda.count - 1];
    if (winner->line != cuda->line)
        return NULL;
    for (size_t i = all.count - 1; i-- > 0;) {
        bool is_own = false;
        LIST_FOR_EACH(setting, of_cuda)
            is_own = is_own || (setting->line == all.items[i].line && text_equal(setting->config, "cuda"));
        if (!is_own)
            return text_equal(all.items[i].value, winner->value) ? NULL : &all.items[i];
    }
    return NULL;
}

/* Returns whether it reported one. */
static bool check_loser(struct examination *examination, struct strings arguments, enum level level) {
    const struct bazelrc *bazelrc = &examination->bazelrc;
    struct bazelrc_settings all = bazelrc_values(bazelrc, "build", arguments, "--crosstool_top=");
    struct bazelrc_settings of_cuda = bazelrc_values(bazelrc, "build", STRINGS("--config=cuda"), "--crosstool_top=");
    size_t plain = bazelrc_values(bazelrc, "build", (struct strings){0}, "--crosstool_top=").count;
    if (!all.count || of_cuda.count == plain)
        return false;
    of_cuda.items += plain;
    of_cuda.count -= plain;
    const struct bazelrc_setting *lost = loser(all, of_cuda), *winner = &all.items[all.count - 1];
    if (!lost)
        return false;
    const char *option = text_concat("--crosstool_top=", lost->value);
    const char *fix = text_format("%s >> %s", FIX_COMMAND("echo", "build:cuda", option),
                                  FIX_COMMAND(path_native(winner->line->root)));
    struct finding *finding = report_problem(&examination->report, level, "bazel-crosstool", fix,
                                             "%s %s to --config=cuda, which comes later and sets it to %s", option,
                                             level == LEVEL_ERROR ? "loses" : "would lose", winner->value);
    finding->details = STRINGS(text_concat("set at ", place_of(lost)), text_concat("overridden at ", place_of(winner)));
    return true;
}

static void check_crosstool(struct examination *examination, struct strings arguments) {
    struct strings with_cuda = STRINGS("--config=cuda");
    strings_extend(&with_cuda, arguments);
    if (check_loser(examination, arguments, LEVEL_ERROR) || check_loser(examination, with_cuda, LEVEL_WARNING))
        return;
    const struct bazelrc *bazelrc = &examination->bazelrc;
    struct bazelrc_settings all = bazelrc_values(bazelrc, "build", arguments, "--crosstool_top=");
    if (!all.count)
        return;
    const struct bazelrc_setting *winner = &all.items[all.count - 1];
    static const char old_way[] = "--noincompatible_enable_cc_toolchain_resolution";
    bool is_kept = bazelrc_values(bazelrc, "build", arguments, old_way).count ||
                   bazelrc_values(bazelrc, "build", arguments, "--incompatible_enable_cc_toolchain_resolution=").count;
    const char *version = examination->bazel;
    if (version && text_compare_versions(version, is_kept ? "8" : "7") >= 0)
        report_problem(&examination->report, LEVEL_WARNING, "bazel-crosstool",
                       "register the toolchain with --extra_toolchains, as the vcwrap.bazelrc from `vcwrap init` does",
                       "Bazel %s silently ignores --crosstool_top=%s", version, winner->value)
            ->details = STRINGS(text_concat("set at ", place_of(winner)));
    else
        report_ok(&examination->report, "bazel-crosstool", "--crosstool_top is %s, from %s", winner->value,
                  place_of(winner));
}

const char *examine_find_workspace(void) {
    for (const char *folder = os_working_directory();; folder = path_parent(folder)) {
        if (file_exists(
                places_first(folder, "MODULE.bazel|REPO.bazel|WORKSPACE.bazel|WORKSPACE|.bazelversion|.bazelrc")) &&
            (!text_equal(folder, os_variable("HOME")) || places_first(folder, "MODULE.bazel|WORKSPACE*")))
            return folder;
        if (text_equal(folder, path_parent(folder)))
            return NULL;
    }
}

void examine_workspace(struct examination *examination, const char *workspace) {
    examination->workspace = workspace;
    const char *configure = workspace ? file_try_text(path_join(workspace, "configure.py"), MEBIBYTE) : NULL;
    examination->is_tensorflow =
        workspace &&
        (examine_tensorflow_version(workspace) || file_exists(path_join(workspace, "tensorflow/tensorflow.bzl")) ||
         (configure && (strstr(configure, "_TF_MIN_BAZEL") || strstr(configure, "check_bazel_version("))));
    examination->bazelrc = bazelrc_read(workspace, NULL);
    bool is_pinned = check_version(examination);
    if (examination->is_tensorflow && examination->bazel)
        check_tensorflow_range(examination, configure ? configure : "", is_pinned);
}

void examine_bazel(struct examination *examination) {
    examine_workspace(examination, examine_find_workspace());
    if (examination->toolchain && !examination->toolchain->local.module && examination->bazel)
        check_written_for(examination);
    /* With --conflicts, what follows "--" is the compiler's. */
    check_crosstool(examination,
                    cli_has(examination->call, "--conflicts") ? (struct strings){0} : examination->call->rest);
}

/* What TensorFlow's build needs of this machine. The doctor's checks do most of it. */
#include "commands/doctor/frameworks.h"
#include "commands/tensorflow/setup.h"
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/gpus.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/find/places.h"

#include <string.h>

#define CAPABILITIES "TF_CUDA_COMPUTE_CAPABILITIES"
#define FIRST_STARLARK_BAZEL "0.24"

#define FIRST_VERSION "1.13"
#define LAST_VERSION "2.0"

static bool imports_users_options(const struct setup *setup) {
    struct bazelrc lines = bazelrc_parse(setup_read(setup, ".bazelrc"), "");
    LIST_FOR_EACH(line, lines)
        if (text_among(line->command, "import try-import") && strings_contain(line->arguments, "%workspace%/" USER_RC))
            return true;
    return false;
}

static _Noreturn void refuse_newer(const struct setup *setup) {
    struct strings lacks = setup_cuda_lacks(setup);
    fail("TensorFlow %s is not supported: vcwrap knows configure's answers only for " FIRST_VERSION " to " LAST_VERSION
         "%s. To use the toolchain alone, run ./configure, import %s at the end of " USER_RC
         ", and give --config=%s%s as the last config of each build",
         setup->version ? setup->version : "of this version",
         lacks.count ? text_concat(", and its @local_config_cuda lacks this version's ", strings_join(lacks, ", "))
                     : "",
         path_native(path_join(setup->toolchain->directory, "vcwrap.bazelrc")), setup->toolchain->settings.name,
         setup->toolchain->lock.cuda ? "-tensorflow" : "");
}

void setup_check_version(struct setup *setup) {
    setup->version = examine_tensorflow_version(setup->checkout);
    if (!setup->version && !file_exists(path_join(setup->checkout, "tensorflow/tensorflow.bzl")))
        fail("%s is not a checkout of TensorFlow, since it has no tensorflow/core/public/version.h with a version; run "
             "this in the checkout, or name the checkout after DIR",
             path_native(setup->checkout));
    if (!setup->version || text_compare_versions(setup->version, LAST_VERSION) > 0)
        refuse_newer(setup);
    if (text_compare_versions(setup->version, FIRST_VERSION) < 0)
        fail("TensorFlow %s is not supported: it needs a Bazel before 0.19; check out " FIRST_VERSION " or later",
             setup->version);
    if (!imports_users_options(setup))
        fail("%s does not read " USER_RC ", where the set-up goes; add the line `try-import %%workspace%%/" USER_RC
             "` to its end",
             path_native(path_join(setup->checkout, ".bazelrc")));
}

const char *setup_action_variable(const struct bazelrc *bazelrc, const char *name) {
    struct bazelrc_settings all = bazelrc_values(bazelrc, "build", (struct strings){0}, "--action_env=");
    const char *value = NULL;
    LIST_FOR_EACH(setting, all)
        if (text_after(setting->value, text_concat(name, "=")))
            value = strchr(setting->value, '=') + 1;
    return value && *value ? value : NULL;
}

static void check_toolchain(struct setup *setup) {
    struct report *report = &setup->examination.report;
    const char *directory = path_native(setup->toolchain->directory);
    const char *written = examine_written_for(setup->toolchain);
    const struct tensorflow_release *release = tensorflow_release_find(setup->version);
    bool is_text = release && text_compare_versions(release->bazel, FIRST_STARLARK_BAZEL) < 0;
    if (release && written &&
        !python_version_meets(written, is_text ? "<" FIRST_STARLARK_BAZEL : ">=" FIRST_STARLARK_BAZEL ",<1")) {
        if (is_text && !setup->for_windows)
            fail("TensorFlow %s needs Bazel %s, and the %s back end needs " FIRST_STARLARK_BAZEL
                 " or later; check out TensorFlow 1.14 or later",
                 setup->version, release->bazel, setup->toolchain->settings.backend->name);
        report_problem(report, LEVEL_ERROR, "wrapper-bazel",
                       FIX_COMMAND("vcwrap", "init", directory, "--bazel", release->bazel),
                       "%s was written for Bazel %s, and TensorFlow %s needs %s", directory, written, setup->version,
                       release->bazel);
    }
    if (setup->for_windows && setup->toolchain->settings.target != TARGET_X64)
        report_problem(report, LEVEL_ERROR, "wrapper-target",
                       FIX_COMMAND("vcwrap", "init", directory, "--target", "x64"),
                       "%s builds for %s, and TensorFlow for Windows builds only for x64", directory,
                       setup->toolchain->settings.target->processor);
}

/* The answers of an earlier ./configure stay, so they have to fit. */
static void check_answers(struct setup *setup) {
    struct report *report = &setup->examination.report;
    struct strings opt = STRINGS("--config=opt");
    struct bazelrc_settings flags = bazelrc_values(&setup->users_rc, "build", opt, "--copt=");
    LIST_FOR_EACH(flag, flags)
        if (setup->is_cross && text_equal(flag->value, "-march=native"))
            report_problem(report, LEVEL_ERROR, "configure", text_concat("remove that option from ", flag->line->place),
                           "the checkout was configured for Linux, with -march=native, and this build is for Windows");
    struct bazelrc_settings defines = bazelrc_values(&setup->users_rc, "build", opt, "--define=");
    LIST_FOR_EACH(define, defines) {
        if (!setup->toolchain->lock.cuda && text_equal(define->value, "using_cuda=true"))
            report_problem(report, LEVEL_ERROR, "configure",
                           FIX_COMMAND("vcwrap", "init", path_native(setup->toolchain->directory), "--cuda", "PATH"),
                           "the checkout was configured for CUDA, and the wrapper directory has no toolkit");
        if (setup->is_cross && text_equal(define->value, "override_eigen_strong_inline=true"))
            report_problem(report, LEVEL_ERROR, "configure",
                           text_concat("remove that option from ", define->line->place),
                           "override_eigen_strong_inline gives a flag of cl's to the compiler of the build's tools, "
                           "and the set-up does its job for the kernels");
    }
}

/* NVIDIA's port expects cudnn-frontend beside the checkout. */
static void check_neighbours(struct setup *setup) {
    struct strings lines = text_lines(setup_read(setup, "tensorflow/workspace.bzl"));
    LIST_FOR_EACH(line, lines) {
        const char *rest = text_after(text_trim(*line), "path = \"../");
        const char *path = rest ? path_join(path_parent(setup->checkout), text_copy(rest, strcspn(rest, "\""))) : NULL;
        if (path && !directory_exists(path))
            report_problem(&setup->examination.report, LEVEL_WARNING, "neighbour",
                           "check that project out there, as the checkout's README says",
                           "tensorflow/workspace.bzl takes a repository from %s, which is not there",
                           path_native(path));
    }
}

/* TensorFlow's source has to list them, so they cannot be left to nvcc. */
static void choose_architectures(struct setup *setup) {
    const struct toolchain *toolchain = setup->toolchain;
    struct report *report = &setup->examination.report;
    const char *origin = CAPABILITIES, *text = setup_action_variable(&setup->users_rc, CAPABILITIES);
    if (!text && *toolchain->settings.architectures) {
        text = toolchain->settings.architectures;
        origin = SETTINGS_FILE;
    }
    text = text ? text : os_variable(CAPABILITIES);
    setup->gpus = architectures_parse(text ? text_unquote(text) : "native", origin);
    struct cuda_gpus present = setup->gpus.native ? cuda_gpus_find() : (struct cuda_gpus){0};
    struct architecture architecture;
    LIST_FOR_EACH(gpu, present)
        if (architecture_parse(gpu->capability, &architecture))
            architectures_add(&setup->gpus, architecture);
    setup->gpus.native = false;
    const char *fix = FIX_COMMAND("vcwrap", "init", path_native(toolchain->directory), "--cuda-arch", "7.5,8.6");
    const char *lacking = architectures_lacking(setup->gpus, toolchain->lock.cuda_architectures, toolchain->lock.cuda);
    if (lacking) {
        report_problem(report, LEVEL_ERROR, "architectures",
                       text_equal(origin, CAPABILITIES) && text ? "change " CAPABILITIES : fix, "%s", lacking);
    } else if (setup->gpus.count) {
        report_ok(report, "architectures", "The kernels are compiled for %s, from %s",
                  architectures_format(setup->gpus), text ? origin : "this machine's GPUs");
    } else {
        setup->gpus = architectures_parse("7.5", "");
        report_problem(report, LEVEL_WARNING, "architectures", fix,
                       "no architecture is named and there is no GPU here, so the kernels are compiled for 7.5");
    }
}

/* The build sees the view, which has only what the toolkit had when `init` ran. */
static void check_view(struct setup *setup) {
    const char *view = path_join(setup->toolchain->directory, VIEW_FOLDER);
    struct strings headers = STRINGS("include/cudnn.h", "extras/CUPTI/include/cupti.h"), lacking = {0};
    for (const struct tensorflow_library *library = tensorflow_libraries; library->name; library++)
        strings_add(&headers, path_join("include", library->header));
    LIST_FOR_EACH(header, headers)
        if (!file_exists(path_join(view, *header)))
            strings_add(&lacking, path_name(*header));
    struct strings init = STRINGS("vcwrap", "init", path_native(setup->toolchain->directory));
    if (!setup->toolchain->lock.cudnn && setup->examination.cudnn)
        STRINGS_ADD(&init, "--cudnn", path_native(setup->examination.cudnn->path));
    if (lacking.count)
        report_problem(&setup->examination.report, LEVEL_ERROR, "wrapper-cuda", fix_command(init),
                       "the wrapper directory was written without %s", strings_join(lacking, ", "));
}

/* Empty if there is no answer. */
static const char *ask_git(const struct setup *setup, struct strings words) {
    struct strings argv = STRINGS(file_find_program("git"), "--no-optional-locks", "-C", setup->checkout);
    if (!*argv.items || os_stat(path_join(setup->checkout, ".git")).kind == OS_MISSING)
        return "";
    strings_extend(&argv, words);
    struct capture answer = capture_output(argv);
    return answer.succeeded ? text_trim(answer.out) : "";
}

/* vcwrap's repository takes the place of the one that these files make, so what they add has to be known. */
static void check_cuda_repository(struct setup *setup) {
    struct report *report = &setup->examination.report;
    const char *fix = text_format("run ./configure, and build with --config=%s-tensorflow instead of this set-up",
                                  setup->toolchain->settings.name);
    struct strings lacks = setup_cuda_lacks(setup);
    if (lacks.count)
        report_problem(report, LEVEL_ERROR, "cuda-repository", fix,
                       "vcwrap's @local_config_cuda lacks this checkout's %s", strings_join(lacks, ", "));
    /* A release's tag shows committed changes too. */
    const char *tag = ask_git(setup, STRINGS("describe", "--tags", "--abbrev=0", "--match=v[0-9]*"));
    const char *changes = ask_git(setup, STRINGS("diff", "--name-only", *tag ? tag : "HEAD", "--", "third_party/gpus"));
    if (*changes)
        report_problem(report, LEVEL_WARNING, "cuda-repository", fix,
                       "vcwrap's @local_config_cuda takes the place of TensorFlow's, so the build does not use your "
                       "changes to %s",
                       strings_join(text_split(changes, "\n"), ", "));
    else if (!lacks.count)
        report_ok(report, "cuda-repository",
                  "vcwrap's @local_config_cuda takes the place of third_party/gpus, so no patch there has an effect");
}

void setup_examine(struct setup *setup) {
    struct examination *examination = &setup->examination;
    examine_workspace(examination, setup->checkout);
    setup->users_rc = bazelrc_read(setup->checkout, path_join(setup->checkout, SETUP_RC));
    if (strchr(setup->checkout, ' '))
        report_problem(&examination->report, LEVEL_ERROR, "checkout", "move the checkout to a path without one",
                       "the checkout's path has a space, and the Bazel that TensorFlow %s needs refuses to work there",
                       setup->version);
    check_toolchain(setup);
    check_answers(setup);
    check_neighbours(setup);
    setup_examine_python(setup);
    examine_host(examination);
    if (!setup->toolchain->lock.cuda) {
        report_ok(&examination->report, "cuda",
                  "The wrapper directory has no CUDA toolkit, so the build is for the CPU");
        return;
    }
    size_t errors = report_count(&examination->report, LEVEL_ERROR);
    examine_choose_toolkit(examination);
    examine_toolkit(examination);
    examine_cudnn(examination);
    if (report_count(&examination->report, LEVEL_ERROR) == errors)
        check_view(setup);
    choose_architectures(setup);
    if (!KEEPS_CUDA_REPOSITORY)
        check_cuda_repository(setup);
}

/* --python: an installed TensorFlow against CUDA, the driver and cuDNN. */
#include "commands/doctor/examination.h"
#include "commands/doctor/frameworks.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "toolchains/find/cuda/wanted_libraries.h"

#include <stdlib.h>

/* What one build of TensorFlow was made with. */
struct build {
    const struct package *package;
    const char *cuda;     /* "10.0" */
    unsigned cudnn;       /* its major version; 0 if unknown */
    const char *config;   /* its cuda_config.h, or NULL */
    struct strings names; /* the libraries that this header lists */
    const char *source;
    enum level level; /* of a missing library: only the GPU package is of no use without it */
};

/* A wheel that someone built is for their CUDA, not the table's, and its header says which. */
static bool read_config(struct build *build) {
    build->config = wanted_tensorflow_config(path_join(build->package->site, "tensorflow"));
    if (!build->config) /* 1.15 to 2.1 */
        build->config = wanted_tensorflow_config(path_join(build->package->site, "tensorflow_core"));
    const char *text = file_try_text(build->config, MEBIBYTE);
    const char *version = macros_word(text, "TF_CUDA_VERSION");
    if (!version)
        return false;
    struct library_name runtime = library_name_parse(
        text_after(version, "64_") ? text_format("cudart%s.dll", version) : text_concat("libcudart.so.", version));
    if (runtime.library)
        build->cuda = text_format("%u.%d", runtime.major, runtime.minor < 0 ? 0 : runtime.minor);
    build->names = library_names_configured(text);
    LIST_FOR_EACH(name, build->names)
        if (library_name_is_cudnn(library_name_parse(*name)))
            build->cudnn = library_name_parse(*name).major;
    build->source = "the package's cuda_config.h";
    return true;
}

/* Before 1.15 only tensorflow-gpu had CUDA; for Windows, that held until 2.1. */
static bool is_gpu_package(const struct package *package, bool for_windows) {
    return text_ends(package->name, "-gpu") ||
           (text_among(package->name, "tensorflow tf-nightly") &&
            python_version_meets(package->version, for_windows ? ">=2.1" : ">=1.15,!=2.0.*"));
}

/* From CUDA 11, a later minor release runs what an earlier one built. */
static bool runs_on(const char *built_for, const char *release) {
    return text_equal(built_for, release) ||
           (text_compare_versions(built_for, "11") >= 0 && text_compare_versions(release, built_for) > 0 &&
            strtoul(release, NULL, 10) == strtoul(built_for, NULL, 10));
}

static const struct cuda_toolkit *check_cuda(struct examination *examination, const struct build *build) {
    struct cuda_toolkits toolkits = examine_python_toolkits(examination);
    const char *title = python_package_title(build->package);
    LIST_FOR_EACH(toolkit, toolkits)
        if (runs_on(build->cuda, toolkit->version)) {
            report_ok(&examination->report, "tensorflow-cuda", "%s is built for CUDA %s, and %s is %s", title,
                      build->cuda, path_native(toolkit->path), toolkit->version)
                ->source = build->source;
            return toolkit;
        }
    const char *fix =
        text_compare_versions(build->cuda, "12") >= 0
            ? python_pip(examination->python,
                         STRINGS("install", text_concat("tensorflow[and-cuda]==", build->package->version)))
            : FIX_COMMAND("conda", "install", "-c", "conda-forge", text_concat("cudatoolkit=", build->cuda));
    report_problem(&examination->report, toolkits.count ? build->level : LEVEL_WARNING, "tensorflow-cuda", fix,
                   "%s is built for CUDA %s, but %s, so it cannot use a GPU", title, build->cuda,
                   toolkits.count ? text_format("%s is %s", path_native(toolkits.items->path), toolkits.items->version)
                                  : "no toolkit was found")
        ->source = build->source;
    return NULL;
}

/* TensorFlow composes names that some toolkits never had. */
static void check_names(struct examination *examination, const struct build *build,
                        const struct cuda_toolkit *toolkit) {
    struct strings renamed = {0};
    bool only_profiler = true;
    LIST_FOR_EACH(name, build->names) {
        struct alias alias = alias_plan(alias_folders(toolkit, NULL), toolkit->version, *name, ALIAS_CONFIGURED);
        if (alias.verdict != ALIAS_SAFE || examine_python_library(examination, *name))
            continue;
        strings_add(&renamed, text_format("%s is %s", *name, path_name(alias.source)));
        only_profiler = only_profiler && text_equal(alias.name.library, "cupti");
    }
    if (renamed.count)
        report_problem(&examination->report, only_profiler ? LEVEL_WARNING : LEVEL_ERROR, "tensorflow-names",
                       FIX_COMMAND("vcwrap", "alias", "--cuda", path_native(toolkit->path), "--out", "cuda-aliases",
                                   "--for", path_native(build->config)),
                       "TensorFlow%s asks for libraries that CUDA %s has under other names",
                       only_profiler ? "'s profiler" : "", toolkit->version)
            ->details = renamed;
}

static void check_cudnn(struct examination *examination, const struct build *build, bool for_windows) {
    const char *name = library_name_of_cudnn(for_windows, build->cudnn);
    if (!examine_python_finds_cudnn(examination, "tensorflow-cudnn", "TensorFlow", name))
        report_problem(&examination->report, examination->toolkit ? build->level : LEVEL_WARNING, "tensorflow-cudnn",
                       examine_cudnn_fix(examination, build->cuda, build->cudnn),
                       "%s needs cuDNN %u (%s) to use a GPU, and there is none; the fix needs no root",
                       python_package_title(build->package), build->cudnn, name);
}

void examine_tensorflow(struct examination *examination) {
    const struct python *python = examination->python;
    struct build build = {.package = python_package(python, "tensorflow-gpu tf-nightly-gpu")};
    build.level = build.package ? LEVEL_ERROR : LEVEL_WARNING;
    if (!build.package && !(build.package = python_package(python, TENSORFLOW_PACKAGES)))
        return;
    const char *title = python_package_title(build.package);
    const struct tensorflow_release *release = tensorflow_release_find(build.package->version);
    if (!release)
        report_problem(&examination->report, LEVEL_WARNING, "tensorflow",
                       "see https://www.tensorflow.org/install/source#gpu for what it needs",
                       "%s is unknown to this vcwrap, which goes by the package's own metadata alone", title);
    if (python->for_windows && text_compare_versions(build.package->version, "2.11") >= 0) {
        report_problem(&examination->report, LEVEL_WARNING, "tensorflow-cuda",
                       python_pip(python, STRINGS("install", "tensorflow<2.11")),
                       "%s cannot use a GPU on Windows, except under WSL: 2.10 is the last that can", title)
            ->source = "tensorflow.org/install/pip";
        return;
    }
    if (!read_config(&build) && release && is_gpu_package(build.package, python->for_windows))
        build = (struct build){build.package, release->cuda, release->cudnn, NULL, {0}, release->source, build.level};
    if (!build.cuda) {
        if (release)
            report_ok(&examination->report, "tensorflow-cuda", "%s is built without CUDA", title);
        return;
    }
    const struct cuda_toolkit *toolkit = check_cuda(examination, &build);
    if (toolkit)
        check_names(examination, &build, toolkit);
    examine_driver_is_too_old(examination, "tensorflow-driver", title, build.cuda);
    if (build.cudnn)
        check_cudnn(examination, &build,
                    build.names.count ? text_ends(build.names.items[0], ".dll") : python->for_windows);
}

/* The CUDA toolkit by itself: which one, its nvcc, CUPTI, and the libraries that TensorFlow needs. */
#include "commands/doctor/examination.h"
#include "commands/doctor/frameworks.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/places.h"

static const struct cudnn *choose_cudnn(const struct examination *examination) {
    const char *named = cli_value(examination->call, "--cudnn");
    const struct cuda_toolkit *toolkit = examination->toolkit;
    const char *release = toolkit ? toolkit->version : NULL;
    if (named) {
        const struct cudnn *cudnn = cudnn_at(text_unquote(named), release);
        if (!cudnn)
            fail("%s holds no include/cudnn.h with a version; give --cudnn the folder that cuDNN unpacked to", named);
        return cudnn;
    }
    const struct cudnn *recorded =
        examination_uses_recorded_cuda(examination) ? cudnn_at(examination->toolchain->local.cudnn, release) : NULL;
    return recorded || !toolkit ? recorded : cudnn_find(toolkit);
}

bool examination_uses_recorded_cuda(const struct examination *examination) {
    const char *recorded = examination->toolchain ? examination->toolchain->local.cuda : NULL;
    return recorded && examination->toolkit && os_same_file(recorded, examination->toolkit->path);
}

void examine_choose_toolkit(struct examination *examination) {
    const char *named = cli_value(examination->call, "--cuda");
    const char *recorded = examination->toolchain ? examination->toolchain->local.cuda : NULL;
    if (named && !(examination->toolkit = cuda_toolkit_at(text_unquote(named))))
        fail("%s holds no CUDA toolkit; `vcwrap list` shows those of this machine", named);
    /* A wrapper directory without CUDA has nothing to do with the machine's toolkit. */
    if (!named && recorded)
        examination->toolkit = cuda_toolkit_at(recorded);
    else if (!named && (!examination->toolchain || examination->python || cli_has(examination->call, "--conflicts")))
        examination->toolkit = cuda_toolkits_find().items;
    examination->cudnn = choose_cudnn(examination);
}

static void check_variables(struct examination *examination) {
    static const char *const names[] = {"CUDA_PATH", "CUDA_HOME", "CUDA_TOOLKIT_PATH"};
    const struct cuda_toolkit *toolkit = examination->toolkit;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = os_variable(names[i]);
        if (value && !cuda_toolkit_at(text_unquote(value)))
            report_problem(&examination->report, LEVEL_WARNING, "cuda-path",
                           fix_variable(names[i], toolkit ? path_native(toolkit->path) : NULL),
                           "%s names %s, which holds no CUDA toolkit", names[i], value);
    }
    const char *nvcc = file_find_program("nvcc");
    const struct cuda_toolkit *other = nvcc ? cuda_toolkit_at(nvcc) : NULL;
    if (toolkit && toolkit->origin && toolkit->nvcc && other && !text_equal(other->version, toolkit->version))
        report_problem(&examination->report, LEVEL_WARNING, "cuda-path",
                       fix_variable("CUDA_PATH", path_native(other->path)),
                       "%s leads to CUDA %s, but the nvcc on PATH is that of %s", toolkit->origin, toolkit->version,
                       other->version);
}

/* Starting Wine takes seconds, so nvcc.exe is not asked from Linux. */
static void ask_nvcc(struct examination *examination) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    if (examination_uses_recorded_cuda(examination) && examination->toolchain->lock.cuda_architectures) {
        examination->nvcc = examination->toolchain->lock.cuda;
        examination->architectures = examination->toolchain->lock.cuda_architectures;
        return;
    }
    if (!toolkit->nvcc || toolkit->for_windows != OS_IS_WINDOWS)
        return;
    struct nvcc_probe probe = nvcc_probe(toolkit, NULL);
    examination->nvcc = probe.version;
    examination->architectures = probe.architectures;
    if (probe.failure)
        report_problem(&examination->report, examination->workspace ? LEVEL_ERROR : LEVEL_WARNING, "nvcc",
                       text_format("install CUDA %s again", toolkit->version), "%s", probe.failure);
    else if (!text_after(probe.version, text_concat(toolkit->version, ".")))
        report_problem(&examination->report, LEVEL_ERROR, "nvcc",
                       "install all of the toolkit's packages from one release",
                       "nvcc is %s, but the headers in %s are of CUDA %s", probe.version, path_native(toolkit->path),
                       toolkit->version);
}

static bool has_foreign_toolkit(const struct examination *examination) {
    return examination->toolkit && examination->toolkit->for_windows && !OS_IS_WINDOWS;
}

/* Linux's pip would take Linux's wheel. It also leaves a folder such as nvidia alone, or else replaces all of it, so
 * the wheel is unpacked over the toolkit, where both its parts and cuDNN are looked for. */
const char *examine_pip_fix(const struct examination *examination, const char *requirement) {
    if (!has_foreign_toolkit(examination))
        return python_pip(examination->python, STRINGS("install", requirement));
    const char *root = examination->toolkit->path, *parent = path_parent(root);
    const char *install =
        python_pip(examination->python, STRINGS("install", "--platform=win_amd64",
                                                "--only-binary=:all:", "--target=windows-wheels", requirement));
    if (text_equal(path_name(parent), "nvidia") || text_equal(path_name(root), "nvidia"))
        return text_format(
            "%s && %s", install,
            FIX_COMMAND("cp", "-rn", "windows-wheels/nvidia/.", text_equal(path_name(root), "nvidia") ? root : parent));
    return text_concat(install, ", and then name windows-wheels/nvidia/cudnn with --cudnn");
}

const char *examine_conda_fix(const struct examination *examination, struct strings packages) {
    const char *list = fix_command(packages);
    if (!has_foreign_toolkit(examination))
        return text_concat("conda install -c conda-forge ", list);
    const char *records = places_first(examination->toolkit->path, "conda-meta|../conda-meta");
    return text_format("CONDA_SUBDIR=win-64 conda %s -c conda-forge %s%s",
                       records ? FIX_COMMAND("install", "-p", path_parent(records)) : "create -p ./windows-cudnn", list,
                       records ? "" : ", and then name windows-cudnn/Library with --cudnn");
}

/* How to add parts, such as cublas and cupti, to a toolkit in the way that it was installed. */
static const char *fix_parts(const struct examination *examination, struct strings parts) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    const char *list = strings_join(parts, ","), *parent = path_parent(toolkit->path);
    if (file_exists(path_join(parent, "fetch.lock")))
        return text_format("run `vcwrap fetch` for %s again, with %s among its --cuda-libs", path_native(parent), list);
    if (text_equal(path_name(parent), "nvidia") || text_equal(path_name(toolkit->path), "nvidia"))
        return examine_pip_fix(examination, text_format("cuda-toolkit[%s]==%s.*", list, toolkit->version));
    if (!toolkit->shared && !places_first(toolkit->path, "conda-meta"))
        return text_concat("run the toolkit's installer again, and choose ", text_upper(strings_join(parts, ", ")));
    struct strings conda = {0};
    LIST_FOR_EACH(part, parts)
        strings_add(&conda, text_format(text_equal(*part, "cupti") ? "cuda-%s-dev" : "lib%s-dev", *part));
    strings_add(&conda, text_concat("cuda-version=", toolkit->version));
    return examine_conda_fix(examination, conda);
}

static bool has_library(const struct cuda_toolkit *toolkit, const struct tensorflow_library *library) {
    const char *pattern = text_format(toolkit->for_windows ? "%s64_*.dll" : "lib%s.so.*", library->name);
    LIST_FOR_EACH(folder, toolkit->runtime)
        if (places_first(*folder, pattern))
            return cuda_toolkit_header(toolkit, library->header) != NULL;
    return false;
}

static void check_tensorflow_libraries(struct examination *examination) {
    struct strings present = {0}, lacking = {0};
    for (const struct tensorflow_library *library = tensorflow_libraries; library->name; library++)
        strings_add(has_library(examination->toolkit, library) ? &present : &lacking, library->name);
    if (lacking.count)
        report_problem(&examination->report, LEVEL_ERROR, "cuda-libraries", fix_parts(examination, lacking),
                       "the toolkit lacks the library or the header of %s, which TensorFlow needs",
                       strings_join(lacking, ", "));
    else
        report_ok(&examination->report, "cuda-libraries", "The toolkit has %s", strings_join(present, ", "));
}

/* The installer puts CUPTI in a folder of its own, and on no search path. */
static void check_cupti(struct examination *examination) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    const char *folder = toolkit->cupti_library;
    if (!folder || !toolkit->cupti_include) {
        report_problem(&examination->report, examination->is_tensorflow ? LEVEL_ERROR : LEVEL_WARNING, "cupti",
                       fix_parts(examination, STRINGS("cupti")),
                       "the toolkit has no %s of CUPTI, which TensorFlow's build and profilers need",
                       folder ? "cupti.h" : "library");
        return;
    }
    struct search_path search = loader_search_path(toolkit->for_windows);
    const char *file = places_first(folder, "cupti64_*.dll|libcupti.so.*");
    if (!file_is_among(folder, toolkit->runtime) && file && !loader_copies(&search, path_name(file)).count)
        report_problem(&examination->report, LEVEL_WARNING, "cupti",
                       fix_search_path(toolkit->for_windows, STRINGS(folder)),
                       "CUPTI is in %s, which is not on %s, so profilers cannot load it", path_native(folder),
                       fix_search_variable(toolkit->for_windows));
    else
        report_ok(&examination->report, "cupti", "CUPTI is in %s", path_native(folder));
}

void examine_toolkit(struct examination *examination) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    check_variables(examination);
    if (!toolkit) {
        report_ok(&examination->report, "cuda", "%s; --cuda PATH names one to check",
                  examination->toolchain ? "the wrapper directory has no CUDA toolkit" : "found no CUDA toolkit");
        return;
    }
    ask_nvcc(examination);
    const struct cuda_release *release = cuda_release_find(toolkit->version);
    if (release && (!examination->architectures || !*examination->architectures))
        examination->architectures = release->architectures;
    const char *title = text_format("CUDA %s%s in %s%s", examination->nvcc ? examination->nvcc : toolkit->version,
                                    toolkit->nvcc ? "" : ", without nvcc,", path_native(toolkit->path),
                                    toolkit->origin ? text_concat(", from ", toolkit->origin) : "");
    if (release)
        report_ok(&examination->report, "cuda", "%s", title);
    else
        report_problem(&examination->report, LEVEL_WARNING, "cuda",
                       "see https://docs.nvidia.com/cuda/cuda-toolkit-release-notes for what it needs",
                       "%s, is unknown to this vcwrap's tables", title);
    if (toolkit->nvcc || toolkit->cupti_library)
        check_cupti(examination);
    if (examination->is_tensorflow)
        check_tensorflow_libraries(examination);
}

#include "toolchains/choose/cuda.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/cuda_selection.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/choose/survey.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/cuda/gpus.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/places.h"
#include "wrappers/backends/cuda/architectures.h"
#include "wrappers/backends/cuda/mingw.h"

#include <string.h>

/* Besides nvcc and the headers, what decides the output: the tool, and its names in the view. */
static const struct {
    enum program program;
    const char *names;
    bool required;
} parts[] = {
    {PROGRAM_CICC, "nvvm/bin/cicc nvvm/bin/cicc.exe", true},
    {PROGRAM_PTXAS, "bin/ptxas bin/ptxas.exe", true},
    {PROGRAM_CUDAFE, "bin/cudafe++ bin/cudafe++.exe", true},
    {PROGRAM_FATBINARY, "bin/fatbinary bin/fatbinary.exe", true},
    {PROGRAM_NVLINK, "bin/nvlink bin/nvlink.exe", false},
    {PROGRAM_LIBDEVICE, "nvvm/libdevice/libdevice.10.bc", false},
    {PROGRAM_CUDART_STATIC, "lib64/libcudart_static.a lib/x64/cudart_static.lib", false},
    {PROGRAM_CUDADEVRT, "lib64/libcudadevrt.a lib/x64/cudadevrt.lib", false},
};

/* The first clang that knows CUDA 12's headers. */
#define FIRST_CLANG "19"

static bool is_by_clang(const struct survey *survey) {
    return survey->toolchain.settings.backend->cuda == CUDA_BY_CLANG;
}

static const char *in_view(const struct survey *survey, const char *relative) {
    return path_normalize(path_join(path_join(survey->toolchain.directory, VIEW_FOLDER), relative));
}

static void record_parts(struct survey *survey, const struct cuda_toolkit *toolkit, const struct view *view) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct strings names = text_split(parts[i].names, " ");
        const struct view_file *file = NULL;
        LIST_FOR_EACH(name, names)
            file = file ? file : view_find(view, *name);
        if (file && is_by_clang(survey))
            survey_tool(survey, parts[i].program, file->source, NULL);
        else if (file)
            survey_tool_part(survey, PROGRAM_NVCC, program_keys[parts[i].program], file->source, NULL);
        else if (parts[i].required)
            fail("CUDA %s at %s has no %s; install the whole toolkit", toolkit->version, path_native(toolkit->path),
                 program_keys[parts[i].program]);
    }
}

static void record_nvcc(struct survey *survey, const struct cuda_toolkit *toolkit) {
    struct nvcc_probe probe = nvcc_probe(toolkit, &survey->toolchain);
    if (probe.failure)
        fail("%s; repair the toolkit, or name another with --cuda", probe.failure);
    if (!text_after(probe.version, text_concat(toolkit->version, ".")))
        warn("nvcc is %s, but the headers at %s are of CUDA %s; install packages of one release", probe.version,
             path_native(toolkit->path), toolkit->version);
    survey_tool(survey, PROGRAM_NVCC, toolkit->nvcc, probe.version);
    survey->toolchain.lock.cuda = probe.version;
    survey->toolchain.lock.cuda_architectures = probe.architectures;
    survey->toolchain.lock.nvcc_flags = text_split(probe.flags, " ");
    if (survey->cuda.unsupported)
        survey->toolchain.lock.cuda_host_compiler = "unsupported";
    strings_add(&survey->found, text_format("CUDA: %s at %s%s", probe.version, path_native(toolkit->path),
                                            toolkit->origin ? text_concat(", from ", toolkit->origin) : ""));
    if (survey->cuda.fit)
        strings_add(&survey->found, survey->cuda.fit);
    if (!is_by_clang(survey) && toolchain_is_reproducible(&survey->toolchain) &&
        !(text_among("--frandom-seed", probe.flags) && text_among("--orig_src_path_name", probe.flags)))
        strings_add(&survey->found, "CUDA objects may differ from run to run and between directories: this nvcc lacks "
                                    "the flags that fix its generated names, which CUDA 12.9 has");
}

static const struct cudnn *choose_cudnn(struct survey *survey, const struct cuda_toolkit *toolkit) {
    const char *named = survey->toolchain.local.given_cudnn;
    const struct lock *locked = &survey->locked;
    bool is_locked_out = locked->fingerprint && !locked->cudnn && !ini_get(&locked->trees, "trees", "cudnn_include.1");
    if (named ? text_equal(named, "none") : is_locked_out)
        return NULL;
    if (!named) {
        const struct cudnn *kept = cudnn_at(survey->previous.cudnn, toolkit->version);
        bool same_toolkit = text_equal(survey->previous.cuda, toolkit->path);
        return kept && same_toolkit ? kept : cudnn_find(toolkit);
    }
    survey->cuda.named = true; /* whoever names a cuDNN wants CUDA */
    const struct cudnn *cudnn = cudnn_at(named, toolkit->version);
    if (!cudnn)
        fail("--cudnn %s holds no include/cudnn.h with a version; unpack cuDNN and name its folder, or pass --cudnn "
             "none",
             path_native(named));
    cuda_selection_refuse_view(survey, "--cudnn", cudnn->path);
    if (!cudnn->library && !cudnn->runtime)
        fail("cuDNN %s at %s has headers but no library; unpack the whole archive", cudnn->version, path_native(named));
    if (cudnn->for_windows != toolkit->for_windows)
        fail("cuDNN %s at %s is for %s, and the toolkit is not; name a cuDNN for the same system", cudnn->version,
             path_native(named), cudnn->for_windows ? "Windows" : "Linux");
    return cudnn;
}

static void record_cudnn(struct survey *survey, const struct cudnn *cudnn) {
    survey->toolchain.local.cudnn = cudnn->path;
    survey->toolchain.lock.cudnn = cudnn->version;
    if (places_all(cudnn->include, "cudnn*").count == directory_list(cudnn->include).count)
        survey_tree(survey, &survey->toolchain.local.cudnn_include, cudnn->include);
    strings_add(&survey->found, text_format("cuDNN: %s at %s", cudnn->version, path_native(cudnn->path)));
}

static void record_places(struct survey *survey, const struct cuda_toolkit *toolkit, const struct view *view) {
    survey->toolchain.local.cuda = toolkit->path;
    survey->toolchain.local.cuda_include = in_view(survey, "include");
    survey->toolchain.local.cuda_library = in_view(survey, view_library_folder(view));
    if (toolkit->for_windows)
        strings_add(&survey->toolchain.local.runtime, in_view(survey, "bin"));
    /* A shared folder is no tree, or any other package would change the lock. The fact covers what no tree does. */
    survey->toolchain.lock.cuda_headers =
        view_headers_hash(view, toolkit->shared ? (struct strings){0} : toolkit->include);
    LIST_FOR_EACH(folder, toolkit->include)
        if (toolkit->shared)
            strings_add(&survey->toolchain.local.private_include, *folder);
        else
            survey_tree(survey, &survey->toolchain.local.private_include, *folder);
}

#define TENSORFLOW_VARIABLE "TF_CUDA_COMPUTE_CAPABILITIES"

/* The settings key the cache, so they get the numbers: "native" would mean something else on each machine. */
static void resolve_native(struct survey *survey, struct architectures *list, const char *origin) {
    struct cuda_gpus gpus = cuda_gpus_find();
    if (!gpus.count)
        fail("%s asks for native, and no GPU was found (%s); name the architectures, as in --cuda-arch 8.6", origin,
             gpus.failure);
    struct strings names = {0};
    LIST_FOR_EACH(gpu, gpus) {
        struct architecture architecture;
        if (architecture_parse(gpu->capability, &architecture))
            architectures_add(list, architecture);
        strings_add_new(&names, text_format("%s (%s)", gpu->name, gpu->capability));
    }
    list->native = false;
    strings_add(&survey->found, text_format("GPUs, according to %s: %s", gpus.source, strings_join(names, ", ")));
}

/* From --cuda-arch or TF_CUDA_COMPUTE_CAPABILITIES. The recorded nvcc has to have them. */
static void settle_architectures(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *text = toolchain->settings.architectures;
    bool from_flag = cli_has(survey->call, "--cuda-arch");
    bool from_variable = !from_flag && !*text && !survey->locked.fingerprint && os_variable(TENSORFLOW_VARIABLE);
    const char *origin = from_flag ? "--cuda-arch" : from_variable ? TENSORFLOW_VARIABLE : SETTINGS_FILE;
    struct architectures list =
        architectures_parse(from_variable ? text_unquote(os_variable(TENSORFLOW_VARIABLE)) : text, origin);
    bool resolves = list.native && (from_flag || from_variable);
    if (resolves)
        resolve_native(survey, &list, origin);
    const char *lacking = architectures_lacking(list, toolchain->lock.cuda_architectures, toolchain->lock.cuda);
    if (lacking)
        fail("%s; change %s", lacking, origin);
    if (resolves || from_variable)
        SURVEY_SET(survey, architectures, architectures_format(list));
    strings_add(&survey->found,
                architectures_empty(list)
                    ? "Architectures: what the build asks for, or else nvcc's default; --cuda-arch chooses"
                    : text_format("Architectures: %s, from %s", architectures_format(list), origin));
}

static void add_usage(struct survey *survey, const char *name, const char *value) {
    strings_add(&survey->usage, text_concat("    ", fix_variable(name, value)));
}

static void advise_tensorflow(struct survey *survey, const struct cuda_toolkit *toolkit, const struct cudnn *cudnn) {
    const char *view = in_view(survey, ".");
    const char *command = FIX_COMMAND("vcwrap", "tensorflow", path_native(survey->toolchain.directory));
    STRINGS_ADD(&survey->usage, "", "For TensorFlow 1.13 to 2.0, run this in the checkout instead:", "",
                text_concat("    ", command), "", "For another TensorFlow, point its configure at this CUDA:", "");
    add_usage(survey, "TF_CUDA_PATHS", view);
    add_usage(survey, "CUDA_TOOLKIT_PATH", view);
    add_usage(survey, "CUDNN_INSTALL_PATH", view);
    add_usage(survey, "TF_CUDA_VERSION", toolkit->version);
    if (cudnn)
        add_usage(survey, "TF_CUDNN_VERSION", text_version_start(cudnn->version, 1));
    else
        STRINGS_ADD(&survey->usage, "", "It also needs cuDNN, which was not found: add --cudnn PATH.");
    if (strchr(view, ','))
        STRINGS_ADD(&survey->usage, "", "It splits TF_CUDA_PATHS at commas: choose a directory without one.");
}

static void record_for_clang(struct toolchain *toolchain) {
    const char *cuda = toolchain->lock.cuda, *backend = toolchain->settings.backend->name;
    if (!toolchain_find_tool(toolchain, PROGRAM_LIBDEVICE))
        fail("CUDA %s has no libdevice; install the whole toolkit", cuda);
    if (!cuda_suits_clang(cuda) && !toolchain->settings.allow_unsupported)
        fail("the %s back end supports CUDA 12 and 13, not %s; name another toolkit with --cuda, or add "
             "--allow-unsupported",
             backend, cuda);
    if (text_compare_versions(toolchain->lock.clang, FIRST_CLANG) < 0 && !toolchain->settings.allow_unsupported)
        fail("the %s back end needs clang " FIRST_CLANG " for CUDA, not %s; install it, or add --allow-unsupported",
             backend, toolchain->lock.clang);
    strings_add(&toolchain->local.library, path_join(toolchain->directory, CUDA_MINGW_DIRECTORY "/lib"));
}

static void record_toolkit(void *context) {
    struct survey *survey = context;
    const struct cuda_toolkit *toolkit = survey->cuda.toolkit;
    record_nvcc(survey, toolkit);
    const struct cudnn *cudnn = choose_cudnn(survey, toolkit);
    survey->cuda.view = view_plan(toolkit, cudnn);
    record_parts(survey, toolkit, &survey->cuda.view);
    record_places(survey, toolkit, &survey->cuda.view);
    if (is_by_clang(survey))
        record_for_clang(&survey->toolchain);
    if (cudnn)
        record_cudnn(survey, cudnn);
    settle_architectures(survey);
    advise_tensorflow(survey, toolkit, cudnn);
}

static void record_overlay(struct survey *survey) {
    struct overlay_patches patches = overlay_stored(survey->toolchain.directory);
    struct strings names = {0};
    LIST_FOR_EACH(patch, patches) {
        const char *failure = overlay_apply(&survey->cuda.view, patch).failure;
        if (failure)
            fail("the patch %s does not apply to CUDA %s (%s); take it back with `%s`", patch->name,
                 survey->cuda.toolkit->version, failure,
                 quoting_display(
                     STRINGS("vcwrap", "overlay", path_native(survey->toolchain.directory), "--remove", patch->name)));
        strings_add(&names, patch->name);
    }
    if (!patches.count)
        return;
    survey->toolchain.lock.overlay = overlay_hash(patches);
    strings_add(&survey->found, text_concat("Patches: ", strings_join(names, ", ")));
}

void cuda_survey_record(struct survey *survey) {
    bool asked = cli_has(survey->call, "--cuda-arch") ||
                 (cli_has(survey->call, "--cudnn") && !text_equal(cli_value(survey->call, "--cudnn"), "none"));
    if (!survey->cuda.toolkit) {
        if (asked)
            warn("--cuda-arch and --cudnn have no effect without a CUDA toolkit; name one with --cuda PATH");
        return;
    }
    survey->cuda.named |= asked || overlay_stored(survey->toolchain.directory).count;
    /* Recording only appends, so the earlier counts take it all back. */
    struct survey before = *survey;
    const char *failure = fail_catch(record_toolkit, survey);
    if (!failure) {
        record_overlay(survey);
        return;
    }
    *survey = before;
    cuda_selection_give_up(&survey->cuda, failure);
}

#include "toolchains/choose/cuda.h"

#include "toolchains/choose/cuda_selection.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/inspection.h"
#include "toolchains/find/places.h"
#include "toolchains/write/cuda_mingw.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/quoting.h"
#include "wrappers/base/text.h"

#include <string.h>

/* Besides nvcc and the headers, what decides the output: the tool's name in the lock, and its names in the view. */
static const struct {
    const char *tool, *names;
    bool required;
} parts[] = {
    {"cicc", "nvvm/bin/cicc nvvm/bin/cicc.exe", true},
    {"ptxas", "bin/ptxas bin/ptxas.exe", true},
    {"cudafe++", "bin/cudafe++ bin/cudafe++.exe", true},
    {"fatbinary", "bin/fatbinary bin/fatbinary.exe", true},
    {"nvlink", "bin/nvlink bin/nvlink.exe", false},
    {"libdevice", "nvvm/libdevice/libdevice.10.bc", false},
    {"cudart_static", "lib64/libcudart_static.a lib/x64/cudart_static.lib", false},
    {"cudadevrt", "lib64/libcudadevrt.a lib/x64/cudadevrt.lib", false},
};

static const char *in_view(const struct survey *survey, const char *relative) {
    return path_normalize(path_join(path_join(survey->toolchain.directory, VIEW_FOLDER), relative));
}

static void record_parts(struct survey *survey, const struct cuda_toolkit *toolkit, const struct view *view) {
    /* A wrapper checks the tools under "nvcc." whenever it runs nvcc. */
    const char *prefix = cuda_selection.by_clang ? "" : "nvcc.";
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct strings names = text_split(parts[i].names, " ");
        const struct view_file *file = NULL;
        LIST_FOR_EACH(name, names)
            file = file ? file : view_find(view, *name);
        if (file)
            survey_tool(survey, text_concat(prefix, parts[i].tool), file->source, NULL);
        else if (parts[i].required)
            fail("CUDA %s at %s has no %s; install the whole toolkit", toolkit->version, path_native(toolkit->path),
                 parts[i].tool);
    }
}

static void record_nvcc(struct survey *survey, const struct cuda_toolkit *toolkit) {
    struct nvcc_probe probe = nvcc_probe(toolkit, &survey->toolchain);
    if (probe.failure)
        fail("%s; mend the toolkit, or name another with --cuda", probe.failure);
    if (!text_after(probe.version, text_concat(toolkit->version, ".")))
        warn("nvcc is %s, but the headers at %s are of CUDA %s; install packages of one release", probe.version,
             path_native(toolkit->path), toolkit->version);
    survey_tool(survey, "nvcc", toolkit->nvcc, probe.version);
    survey_fact(survey, "cuda", probe.version);
    survey_fact(survey, "cuda_architectures", probe.architectures);
    survey_fact(survey, "nvcc_flags", probe.flags);
    if (cuda_selection.unsupported)
        survey_fact(survey, "cuda_host_compiler", "unsupported");
    strings_add(&survey->found, text_format("CUDA: %s at %s%s", probe.version, path_native(toolkit->path),
                                            toolkit->origin ? text_concat(", from ", toolkit->origin) : ""));
    if (cuda_selection.fit)
        strings_add(&survey->found, cuda_selection.fit);
    if (!cuda_selection.by_clang && toolchain_is_reproducible(&survey->toolchain) &&
        !(text_among("--frandom-seed", probe.flags) && text_among("--orig_src_path_name", probe.flags)))
        strings_add(&survey->found, "CUDA objects may differ from run to run and between directories: this nvcc lacks "
                                    "the flags that fix its generated names, which CUDA 12.9 has");
}

static const struct cudnn *choose_cudnn(struct survey *survey, const struct cuda_toolkit *toolkit) {
    const char *named = survey_place(survey, "--cudnn");
    if (text_equal(named, "none") ||
        (!named && survey->locked.count && !toolchain_fact(&(struct toolchain){.lock = survey->locked}, "cudnn")))
        return NULL;
    if (!named) {
        const struct cudnn *kept =
            cudnn_at(toolchain_path(&(struct toolchain){.local = survey->previous}, "cudnn"), toolkit->version);
        bool same_toolkit =
            text_equal(toolchain_path(&(struct toolchain){.local = survey->previous}, "cuda"), toolkit->path);
        return kept && same_toolkit ? kept : cudnn_find(toolkit);
    }
    cuda_selection.named = true; /* whoever names a cuDNN wants CUDA */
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
    survey_path(survey, "cudnn", cudnn->path);
    survey_fact(survey, "cudnn", cudnn->version);
    if (places_all(cudnn->include, "cudnn*").count == os_list(cudnn->include).count)
        survey_tree(survey, "cudnn_include", cudnn->include);
    strings_add(&survey->found, text_format("cuDNN: %s at %s", cudnn->version, path_native(cudnn->path)));
}

static void record_places(struct survey *survey, const struct cuda_toolkit *toolkit, const struct view *view) {
    survey_path(survey, "cuda", toolkit->path);
    survey_path(survey, "cuda_include", in_view(survey, "include"));
    survey_path(survey, "cuda_library", in_view(survey, view_library_folder(view)));
    if (toolkit->for_windows)
        survey_path(survey, "runtime", in_view(survey, "bin"));
    /* A shared folder is no tree, or any other package would change the lock. The fact covers what no tree does. */
    survey_fact(survey, "cuda_headers",
                view_headers_hash(view, toolkit->shared ? (struct strings){0} : toolkit->include));
    LIST_FOR_EACH(folder, toolkit->include)
        (toolkit->shared ? survey_path : survey_tree)(survey, "private_include", *folder);
}

static void add_usage(struct survey *survey, const char *name, const char *value) {
    strings_add(&survey->usage, text_concat("    ", mend_variable(name, value)));
}

static void advise_tensorflow(struct survey *survey, const struct cuda_toolkit *toolkit, const struct cudnn *cudnn) {
    const char *view = in_view(survey, ".");
    STRINGS_ADD(&survey->usage, "", "To point TensorFlow's configure at this CUDA:", "");
    add_usage(survey, "TF_CUDA_PATHS", view);
    add_usage(survey, "CUDA_TOOLKIT_PATH", view);
    add_usage(survey, "CUDNN_INSTALL_PATH", view);
    add_usage(survey, "TF_CUDA_VERSION", toolkit->version);
    if (cudnn)
        add_usage(survey, "TF_CUDNN_VERSION", text_copy(cudnn->version, strcspn(cudnn->version, ".")));
    else
        STRINGS_ADD(&survey->usage, "", "It also needs cuDNN, which was not found: add --cudnn PATH.");
    if (strchr(view, ','))
        STRINGS_ADD(&survey->usage, "", "It splits TF_CUDA_PATHS at commas: choose a directory without one.");
}

static void record_toolkit(void *context) {
    struct survey *survey = context;
    const struct cuda_toolkit *toolkit = cuda_selection.toolkit;
    if (!view_may_write(in_view(survey, ".")))
        fail("%s was not made by vcwrap, and is where its view of CUDA goes; move it away",
             path_native(in_view(survey, ".")));
    record_nvcc(survey, toolkit);
    const struct cudnn *cudnn = choose_cudnn(survey, toolkit);
    cuda_selection.view = view_plan(toolkit, cudnn);
    record_parts(survey, toolkit, &cuda_selection.view);
    record_places(survey, toolkit, &cuda_selection.view);
    const char *obstacle = cuda_mingw_survey(survey);
    if (obstacle)
        fail("%s", obstacle);
    if (cudnn)
        record_cudnn(survey, cudnn);
    cuda_settle_architectures(survey);
    advise_tensorflow(survey, toolkit, cudnn);
}

static void record_overlay(struct survey *survey) {
    struct overlay_patches patches = overlay_stored(survey->toolchain.directory);
    struct strings names = {0};
    LIST_FOR_EACH(patch, patches) {
        const char *failure = overlay_apply(&cuda_selection.view, patch).failure;
        if (failure)
            fail("the patch %s does not apply to CUDA %s (%s); take it back with `%s`", patch->name,
                 cuda_selection.toolkit->version, failure,
                 quoting_display(
                     STRINGS("vcwrap", "overlay", path_native(survey->toolchain.directory), "--remove", patch->name)));
        strings_add(&names, patch->name);
    }
    if (!patches.count)
        return;
    survey_fact(survey, "overlay", overlay_hash(patches));
    strings_add(&survey->found, text_concat("Patches: ", strings_join(names, ", ")));
}

void cuda_survey_record(struct survey *survey) {
    bool asked = cli_has(survey->call, "--cuda-arch") ||
                 (cli_has(survey->call, "--cudnn") && !text_equal(cli_value(survey->call, "--cudnn"), "none"));
    if (!cuda_selection.toolkit) {
        (void)survey_place(survey, "--cudnn"); /* remembered for a later --cuda */
        if (asked)
            warn("--cuda-arch and --cudnn have no effect without a CUDA toolkit; name one with --cuda PATH");
        return;
    }
    cuda_selection.named |= asked || overlay_stored(survey->toolchain.directory).count;
    /* Recording only appends, so the earlier counts take it all back. */
    struct survey before = *survey;
    const char *failure = fail_catch(record_toolkit, survey);
    if (!failure) {
        record_overlay(survey);
        return;
    }
    *survey = before;
    cuda_selection_give_up(failure);
}

void cuda_write(struct survey *survey) {
    if (inspection_program())
        file_copy_program(inspection_program(), survey_claim(survey, "bin/" INSPECTION_PROGRAM));
    if (!cuda_selection.toolkit)
        return;
    const char *root = survey_claim(survey, VIEW_FOLDER), *cudnn = toolchain_fact(&survey->toolchain, "cudnn");
    if (cudnn)
        view_repeat_cudnn_version(&cuda_selection.view, cudnn);
    view_write(&cuda_selection.view, root);
    if (toolchain_fact(&survey->toolchain, "overlay"))
        view_write_include(&cuda_selection.view, root, survey_claim(survey, OVERLAY_INCLUDE));
}

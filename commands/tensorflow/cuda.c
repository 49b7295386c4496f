/* vcwrap's own @local_config_cuda. TensorFlow's looks for libraries under the names that CUDA 10 had, and for those of
 * the host's system. This one leaves the libraries, the headers and the toolchain to the wrapper directory. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/find/places.h"
#include "toolchains/write/template.h"

#include <string.h>

#define REPOSITORY "local_config_cuda"
#define PACKAGE REPOSITORY "/cuda/"
#define LIBRARY_MACRO "TF_CUDA_LIB_VERSION"

static void add_template(struct setup *setup, const char *name, const char *template, struct strings values) {
    setup_add_file(setup, name, template_fill(path_join("tensorflow", template), values));
}

/* 1.14 reworked @local_config_cuda. */
static bool has_old_repository(const struct setup *setup) {
    return text_compare_versions(setup->version, "1.14") < 0;
}

/* TensorFlow includes CUDA's headers by paths of its own, which changed in 1.14. The toolchain has the real ones on its
 * search path, patched, so one line stands for each. */
static void add_forwarders(struct setup *setup, struct strings headers, const char *folder) {
    const char *root = has_old_repository(setup) ? PACKAGE : PACKAGE "third_party/gpus/";
    LIST_FOR_EACH(header, headers)
        setup_add_file(setup, text_format("%s%s/%s", root, folder, path_name(*header)),
                       text_format("#include <%s>\n", path_name(*header)));
}

static void add_headers(struct setup *setup, const char *view) {
    add_forwarders(setup, places_all(view, "include/*.h|include/*.hpp"), "cuda/include");
    add_forwarders(setup, places_all(view, "include/cudnn*.h"), "cudnn");
    /* NVIDIA's installers keep CUPTI's apart, on no search path. */
    const char *cupti = path_join(view, "extras/CUPTI/include");
    add_forwarders(setup, places_all(cupti, "*.h"), "cuda/extras/CUPTI/include");
    struct strings names = directory_files(cupti);
    LIST_FOR_EACH(name, names)
        LIST_ADD(setup,
                 (struct setup_file){path_join(PACKAGE "cupti", *name),
                                     file_read(path_join(cupti, *name), "header", 16 * (size_t)MEBIBYTE), false});
}

/* TensorFlow's loader puts these after a library's name. They are composed as its own configuration does. */
static struct strings config_values(const struct setup *setup, const char *view) {
    const char *cuda = setup->toolchain->lock.cuda, *cudnn = setup->toolchain->lock.cudnn;
    const char *prefix = setup->for_windows ? "64_" : "", *release = text_version_start(cuda, 2);
    const char *suffix = setup->for_windows ? text_concat(prefix, text_replace(release, ".", "")) : release;
    const char *library_suffix =
        text_compare_versions(cuda, "10.1") >= 0 ? text_concat(prefix, text_version_start(cuda, 1)) : suffix;
    struct strings capabilities = {0};
    LIST_FOR_EACH(gpu, setup->gpus)
        strings_add_new(&capabilities, text_format("CudaVersion(\"%u.%u\")", gpu->number / 10, gpu->number % 10));
    const char *header = file_try_text(path_join(view, "include/cuda.h"), 16 * (size_t)MEBIBYTE);
    return STRINGS("capabilities", strings_join(capabilities, ", "), "cuda", suffix, "libraries",
                   has_old_repository(setup) ? "" : text_format("#define " LIBRARY_MACRO " \"%s\"\n", library_suffix),
                   "cudnn", cudnn ? text_concat(prefix, text_version_start(cudnn, 1)) : "", "path",
                   template_starlark_string(view), "number",
                   text_format("%ld", header ? cuda_header_number(header, "CUDA_VERSION") : -1));
}

void setup_plan_cuda(struct setup *setup) {
    if (!setup->toolchain->lock.cuda)
        return;
    const char *view = path_join(setup->toolchain->directory, VIEW_FOLDER);
    /* Before 1.14, BUILD files nest this function, and a select() cannot hold another. */
    const char *configured = has_old_repository(setup) ? "x" : "if_toolkit(x)";
    struct strings values =
        STRINGS("name", TOOLCHAIN_REPOSITORY, "configured", configured, "cpu", setup->toolchain->settings.target->cpu);
    add_template(setup, CUDA_CONFIG, "cuda_config.h.tpl", config_values(setup, view));
    if (KEEPS_CUDA_REPOSITORY)
        return; /* that header still tells `vcwrap alias` the names */
    strings_add(&setup->repositories, REPOSITORY);
    add_template(setup, REPOSITORY "/crosstool/BUILD", "crosstool.BUILD.tpl", values);
    add_template(setup, PACKAGE "BUILD", "cuda.BUILD.tpl", values);
    add_template(setup, PACKAGE "build_defs.bzl", "build_defs.bzl.tpl", values);
    if (!has_old_repository(setup))
        setup_add_file(setup, PACKAGE "third_party/gpus/cuda/cuda_config.h", "#include <cuda/cuda_config.h>\n");
    add_headers(setup, view);
}

/* The word after each `mark` at the start of a line. */
static struct strings names_after(const char *text, const char *mark) {
    struct strings lines = text_lines(text), names = {0};
    LIST_FOR_EACH(line, lines) {
        const char *name = text_after(text_trim(*line), mark);
        if (name)
            strings_add_new(&names, text_copy(name, strcspn(name, "(\" ")));
    }
    return names;
}

struct strings setup_cuda_lacks(const char *checkout) {
    static const struct {
        const char *theirs, *ours, *mark, *spelling;
    } parts[] = {
        {"BUILD.tpl", "cuda.BUILD.tpl", "name = \"", "\"%\""},
        {"build_defs.bzl.tpl", "build_defs.bzl.tpl", "def ", "def %("},
        {"cuda_config.h.tpl", "cuda_config.h.tpl", "#define TF_", "TF_% "},
    };
    struct strings lacks = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *theirs =
            file_try_text(text_format("%s/third_party/gpus/cuda/%s", checkout, parts[i].theirs), MEBIBYTE);
        const char *ours =
            text_replace(template_text(path_join("tensorflow", parts[i].ours)), "{{libraries}}", LIBRARY_MACRO " ");
        struct strings names = names_after(theirs ? theirs : "", parts[i].mark);
        LIST_FOR_EACH(name, names)
            if (!strstr(ours, text_replace(parts[i].spelling, "%", *name)))
                strings_add(&lacks, text_concat(text_ends(parts[i].mark, "TF_") ? "TF_" : "", *name));
    }
    return lacks;
}

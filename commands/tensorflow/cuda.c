/* vcwrap's own @local_config_cuda. TensorFlow's looks for libraries under the names that CUDA 10 had, and for those of
 * the host's system. This one leaves the libraries, the headers and the toolchain to the wrapper directory. */
#include "commands/tensorflow/setup.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "toolchains/find/cuda/alias_plan.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/find/places.h"
#include "toolchains/write/template.h"

#include <string.h>

#define REPOSITORY "local_config_cuda"
#define PACKAGE REPOSITORY "/cuda/"
#define THEIR_TEMPLATES "third_party/gpus/cuda/"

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
                                     file_read(path_join(cupti, *name), "header", 16 * (size_t)MEBIBYTE), false, NULL});
}

/* The word after each `mark` at the start of a line of one of the checkout's templates. */
static struct strings their_names(const struct setup *setup, const char *template, const char *mark) {
    struct strings lines = text_lines(setup_read(setup, text_concat(THEIR_TEMPLATES, template))), names = {0};
    LIST_FOR_EACH(line, lines) {
        const char *name = text_after(text_trim(*line), mark);
        if (name)
            strings_add_new(&names, text_copy(name, strcspn(name, "(\" ")));
    }
    return names;
}

/* The suffix of a library's name in the toolkit itself: "12" or "64_12". */
static const char *real_suffix(const struct setup *setup, const char *library) {
    const struct cuda_toolkit *toolkit = setup->examination.toolkit;
    struct strings folders = toolkit ? alias_folders(toolkit, NULL) : (struct strings){0};
    const char *shortest = NULL;
    LIST_FOR_EACH(folder, folders) {
        struct library_names names = library_names_in(*folder);
        LIST_FOR_EACH(name, names)
            if (text_equal(name->library, library) && (!shortest || strlen(name->suffix) < strlen(shortest)))
                shortest = name->suffix;
    }
    return shortest ? text_concat(setup->for_windows ? "64_" : "", shortest) : "";
}

/* The value of TF_`name` in cuda_config.h, or NULL if it is unknown. The loader puts each version after a library's
 * name. Those for several libraries are composed as TensorFlow's own configuration composes them. */
static const char *macro_value(const struct setup *setup, const char *name) {
    const char *cuda = setup->toolchain->lock.cuda, *cudnn = setup->toolchain->lock.cudnn;
    const char *prefix = setup->for_windows ? "64_" : "", *release = text_version_start(cuda ? cuda : "0", 2);
    const char *suffix = setup->for_windows ? text_concat(prefix, text_replace(release, ".", "")) : release;
    const char *library = text_ends(name, "_VERSION") ? text_lower(text_replace(name, "_VERSION", "")) : "";
    struct strings capabilities = {0};
    LIST_FOR_EACH(gpu, setup->gpus)
        strings_add_new(&capabilities, text_format("CudaVersion(\"%u.%u\")", gpu->number / 10, gpu->number % 10));
    if (text_equal(name, "CUDA_CAPABILITIES"))
        return strings_join(capabilities, ", ");
    const char *text = NULL;
    if (text_equal(name, "CUDA_TOOLKIT_PATH"))
        text = path_join(setup->toolchain->directory, VIEW_FOLDER);
    else if (text_equal(library, "cuda_lib") && text_compare_versions(release, "10.1") >= 0)
        text = text_concat(prefix, text_version_start(release, 1));
    else if (text_among(library, "cuda cuda_lib"))
        text = suffix;
    else if (text_equal(library, "cudnn"))
        text = cudnn ? text_concat(prefix, text_version_start(cudnn, 1)) : "";
    else if (text_among(library, "cublas cudart cufft cupti curand cusolver cusparse"))
        text = real_suffix(setup, library);
    return text ? template_starlark_string(text) : NULL;
}

static struct strings their_macros(const struct setup *setup) {
    return their_names(setup, "cuda_config.h.tpl", "#define TF_");
}

/* It has the macros of the checkout's own, since `vcwrap alias` reads from them what the loader asks for. */
static void add_config(struct setup *setup, const char *view) {
    struct strings names = their_macros(setup), lines = {0};
    LIST_FOR_EACH(name, names)
        if (macro_value(setup, *name))
            strings_add(&lines, text_format("#define TF_%s %s", *name, macro_value(setup, *name)));
    const char *header = file_try_text(path_join(view, "include/cuda.h"), 16 * (size_t)MEBIBYTE);
    setup_add_template(setup, CUDA_CONFIG, "cuda_config.h.tpl",
                       STRINGS("macros", strings_join(lines, "\n"), "number",
                               text_format("%ld", macros_number(header, "CUDA_VERSION"))));
}

/* The list in the checkout's cuda_default_copts(), which ports add to. */
static const char *default_options(const struct setup *setup) {
    const char *list = strstr(setup_read(setup, THEIR_TEMPLATES "build_defs.bzl.tpl"), "[\"-x\", \"cuda\"");
    return list ? text_copy(list, strcspn(list, "]") + 1) : "[\"-x\", \"cuda\", \"-DGOOGLE_CUDA=1\"]";
}

/* The toolkit's own CUB cannot stand for TensorFlow's: from CUDA 13 on it needs C++17, and lacks its iterators. */
static void add_thrust_guard(struct setup *setup, const char *view) {
    bool is_apart = directory_exists(path_join(view, "include/cccl"));
    setup_add_template(setup, PACKAGE "guard/thrust/version.h", "thrust_version.h.tpl",
                       STRINGS("folder", is_apart ? "cccl" : "crt/.."));
}

void setup_plan_cuda(struct setup *setup) {
    if (!setup->toolchain->lock.cuda)
        return;
    const char *view = path_join(setup->toolchain->directory, VIEW_FOLDER);
    /* Before 1.14, BUILD files nest this function, and a select() cannot hold another. */
    const char *configured = has_old_repository(setup) ? "x" : "if_toolkit(x)";
    bool has_cub = text_compare_versions(setup->toolchain->lock.cuda, "11") >= 0;
    struct strings values =
        STRINGS("name", TOOLCHAIN_REPOSITORY, "configured", configured, "cpu", setup->toolchain->settings.target->cpu,
                "options", default_options(setup), "cub", has_cub ? ":cuda_headers" : "@cub_archive//:cub");
    add_config(setup, view);
    if (KEEPS_CUDA_REPOSITORY)
        return; /* that header still tells `vcwrap alias` the names */
    strings_add(&setup->repositories, REPOSITORY);
    setup_add_template(setup, REPOSITORY "/crosstool/BUILD", "crosstool.BUILD.tpl", values);
    setup_add_template(setup, PACKAGE "BUILD", "cuda.BUILD.tpl", values);
    setup_add_template(setup, PACKAGE "build_defs.bzl", "build_defs.bzl.tpl", values);
    if (!has_old_repository(setup))
        setup_add_file(setup, PACKAGE "third_party/gpus/cuda/cuda_config.h", "#include <cuda/cuda_config.h>\n");
    add_headers(setup, view);
    if (has_cub && !strings_contain(their_names(setup, "BUILD.tpl", "name = \""), "cub_headers"))
        add_thrust_guard(setup, view);
}

struct strings setup_cuda_lacks(const struct setup *setup) {
    static const struct {
        const char *theirs, *ours, *mark, *spelling;
    } parts[] = {
        {"BUILD.tpl", "tensorflow/cuda.BUILD.tpl", "name = \"", "\"%\""},
        {"build_defs.bzl.tpl", "tensorflow/build_defs.bzl.tpl", "def ", "def %("},
    };
    struct strings lacks = {0}, macros = their_macros(setup);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct strings names = their_names(setup, parts[i].theirs, parts[i].mark);
        LIST_FOR_EACH(name, names)
            if (!strstr(template_text(parts[i].ours), text_replace(parts[i].spelling, "%", *name)))
                strings_add(&lacks, *name);
    }
    LIST_FOR_EACH(name, macros)
        if (!macro_value(setup, *name))
            strings_add(&lacks, text_concat("TF_", *name));
    return lacks;
}

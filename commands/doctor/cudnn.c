/* cuDNN's header against its library, and the library against CUDA. */
#include "commands/doctor/examination.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/places.h"

#include <stdlib.h>
#include <string.h>

static const char cudnn_libraries[] = "cudnn64_*.dll|libcudnn.so|libcudnn.so.*";

/* The CUDA releases that each major version of cuDNN has builds for. */
static const struct {
    unsigned major;
    const char *cuda, *source;
} releases[] = {
    {7, ">=8,<11", "NVIDIA, cuDNN Archive"},
    {8, ">=10.1,<13", "NVIDIA, cuDNN Archive"},
    {9, ">=11,<14", "NVIDIA, cuDNN Support Matrix"},
};

/* The answer is often a constant in the library's code: 7605 for 7.6.5, and 91001 for 9.10.1. From cuDNN 9, the code is
 * in a second library. */
static uint32_t stated_constant(const char *library, const char *function) {
    struct library_name name = library_name_parse(path_name(library));
    const char *second =
        name.major < 9 ? NULL
                       : places_first(path_parent(library),
                                      text_format("cudnn_graph64_%u.dll|libcudnn_graph.so.%u", name.major, name.major));
    struct bytes file = os_map(second ? second : library);
    struct binary binary = binary_read(file);
    uint32_t constant = binary_exported_constant(&binary, function);
    os_unmap(file);
    return constant;
}

/* The version that a cuDNN library states, "9.10.1" or only "9"; NULL if it cannot be read. */
static const char *stated_version(const char *library) {
    const char *real = os_real_path(library);
    if (!real)
        return NULL;
    uint32_t number = stated_constant(real, "cudnnGetVersion"), unit = number < 10000 ? 1000 : 10000;
    if (number)
        return text_format("%u.%u.%u", number / unit, number % unit / 100, number % 100);
    struct library_name name = library_name_parse(path_name(real));
    /* Recent DLLs have no such constant, and state it in their version resource, where old ones have another number. */
    struct bytes file = os_map(real);
    const char *resource = binary_read(file).file_version;
    os_unmap(file);
    if (resource && name.major > 7 && strtoul(resource, NULL, 10) == name.major)
        return resource;
    return name.library ? name.suffix : NULL;
}

/* NVIDIA's wheels start with cuDNN 8 for CUDA 11; conda-forge goes back further. */
const char *examine_cudnn_fix(const struct examination *examination, const char *release, unsigned major) {
    release = release ? release : examination->toolkit ? examination->toolkit->version : major == 7 ? "10.2" : "12";
    unsigned long cuda = strtoul(release, NULL, 10);
    if (cuda < 11 || (major && major < 8))
        return examine_conda_fix(examination, STRINGS(text_format("cudnn=%u", major ? major : 7)));
    const char *wheel = text_format("nvidia-cudnn-cu%lu%s", cuda, major ? text_format("==%u.*", major) : "");
    return examine_pip_fix(examination, wheel);
}

/* Whether the two agree as far as both go. */
static bool agree(const char *header, const char *library) {
    struct strings parts = text_split(library, ".");
    parts.count = parts.count > 3 ? 3 : parts.count;
    return python_version_meets(header, text_format("==%s.*", strings_join(parts, ".")));
}

static const char *reinstall(const struct examination *examination, const char *version) {
    return text_format("take the header and the libraries from one cuDNN download, or without root: %s",
                       examine_cudnn_fix(examination, NULL, (unsigned)strtoul(version, NULL, 10)));
}

static void check_cuda(struct examination *examination, const char *library, const char *version) {
    uint32_t built_for = stated_constant(os_real_path(library), "cudnnGetCudartVersion");
    const char *cuda = examination->toolkit->version, *fix = examine_cudnn_fix(examination, NULL, 0);
    if (built_for) {
        if (built_for / 1000 != strtoul(cuda, NULL, 10))
            report_problem(&examination->report, LEVEL_ERROR, "cudnn-cuda", fix,
                           "%s is the build for CUDA %u.%u, and the toolkit is %s", path_native(library),
                           built_for / 1000, built_for % 1000 / 10, cuda);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(releases) && cuda_release_find(cuda); i++) {
        if (releases[i].major != strtoul(version, NULL, 10))
            continue;
        if (!python_version_meets(cuda, releases[i].cuda))
            report_problem(&examination->report, LEVEL_ERROR, "cudnn-cuda", fix, "cuDNN %u has no build for CUDA %s",
                           releases[i].major, cuda)
                ->source = releases[i].source;
        return;
    }
    report_problem(&examination->report, LEVEL_WARNING, "cudnn-cuda", "see NVIDIA's cuDNN Support Matrix",
                   "whether cuDNN %s works with CUDA %s is unknown to this vcwrap", version, cuda);
}

/* A program compiled with this header may load another copy than the one beside it. */
static void check_loaded(struct examination *examination, const struct cudnn *cudnn, const char *own) {
    struct search_path search = loader_search_path(cudnn->for_windows);
    unsigned major = (unsigned)strtoul(cudnn->version, NULL, 10);
    struct strings copies = loader_copies(&search, library_name_of_cudnn(cudnn->for_windows, major));
    const char *loaded = copies.count && !os_same_file(copies.items[0], own) ? stated_version(copies.items[0]) : NULL;
    if (loaded && !agree(cudnn->version, loaded))
        report_problem(&examination->report,
                       text_compare_versions(loaded, cudnn->version) < 0 ? LEVEL_ERROR : LEVEL_WARNING, "cudnn-loaded",
                       fix_search_path(cudnn->for_windows, STRINGS(cudnn->runtime)),
                       "programs are compiled with cuDNN %s, but load %s from %s", cudnn->version, loaded,
                       path_native(copies.items[0]));
}

/* The library of the header's major version, unless the linker's own name leads to another. */
static const char *library_of(const struct cudnn *cudnn) {
    unsigned long major = strtoul(cudnn->version, NULL, 10);
    const char *patterns = text_format("libcudnn.so|libcudnn.so.%lu|cudnn64_%lu.dll|%s", major, major, cudnn_libraries);
    return cudnn->runtime ? places_first(cudnn->runtime, patterns) : NULL;
}

static void report_absence(struct examination *examination) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    LIST_FOR_EACH(folder, toolkit->runtime) {
        const char *library = places_first(*folder, cudnn_libraries),
                   *version = library ? stated_version(library) : NULL;
        if (version) {
            report_problem(&examination->report, LEVEL_WARNING, "cudnn", reinstall(examination, version),
                           "%s is cuDNN %s, but there is no cudnn.h to compile with", path_native(library), version);
            return;
        }
    }
    report_problem(&examination->report, examination->is_tensorflow ? LEVEL_ERROR : LEVEL_WARNING, "cudnn",
                   examine_cudnn_fix(examination, NULL, 0),
                   "found no cuDNN for CUDA %s; only deep-learning frameworks need it, and the fix needs no root",
                   toolkit->version);
}

void examine_cudnn(struct examination *examination) {
    const struct cudnn *cudnn = examination->cudnn;
    if (!cudnn) {
        /* With --python, each package says which cuDNN it needs. */
        if (examination->toolkit && (!examination->python || examination->is_tensorflow))
            report_absence(examination);
        return;
    }
    const char *library = library_of(cudnn), *version = library ? stated_version(library) : NULL;
    if (!version) {
        report_problem(&examination->report, LEVEL_ERROR, "cudnn", reinstall(examination, cudnn->version),
                       "%s has the header of cuDNN %s, but there is no library beside it", path_native(cudnn->include),
                       cudnn->version);
        return;
    }
    if (!agree(cudnn->version, version))
        report_problem(&examination->report, LEVEL_ERROR, "cudnn", reinstall(examination, cudnn->version),
                       "cuDNN's header is %s, but its library is %s", cudnn->version, version)
            ->details = STRINGS(text_concat("header: ", path_native(cudnn->include)),
                                text_concat("library: ", path_native(library)));
    else
        report_ok(
            &examination->report, "cudnn", "cuDNN %s in %s; its library %s", cudnn->version, path_native(cudnn->path),
            strchr(version, '.') ? "agrees with its header" : "has that major version, and does not tell the rest");
    if (examination->toolkit)
        check_cuda(examination, library, version);
    check_loaded(examination, cudnn, library);
}

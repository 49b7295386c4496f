#include "toolchains/find/cuda/toolkit.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "toolchains/find/places.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_LIMIT = 16 * MEBIBYTE };

/* Any other folder under targets/ is for cross builds. */
#ifdef __aarch64__
#define TARGET "sbsa-linux"
#else
#define TARGET "x86_64-linux"
#endif

/* Where a kind of installation keeps things, as patterns below its root. */
struct layout {
    const char *mark; /* what only this kind has; NULL in the last row */
    bool shared;
    const char *tools, *include, *library, *runtime, *libdevice;
};

static const struct layout layouts[] = {
    /* NVIDIA's wheels before CUDA 13: a folder for each package under site-packages/nvidia. */
    {"cuda_runtime/include|cuda_runtime/lib|cuda_runtime/bin", false, "cuda_nvcc/bin|cuda_nvcc/nvvm/bin",
     "cuda_runtime/include|*/include", "*/lib|*/lib/x64", "*/lib|*/bin", "cuda_nvcc/nvvm/libdevice"},
    /* Debian's and Ubuntu's own packages, under /usr. */
    {"lib/nvidia-cuda-toolkit", true, "bin|lib/nvidia-cuda-toolkit/bin", "include", "lib/*-linux-gnu",
     "lib/*-linux-gnu", "lib/nvidia-cuda-toolkit/libdevice"},
    /* NVIDIA's installer for Linux, and conda's packages from CUDA 12. */
    {"targets/" TARGET, false, "bin|nvvm/bin", "targets/" TARGET "/include", "targets/" TARGET "/lib",
     "targets/" TARGET "/lib", "nvvm/libdevice"},
    /* Other conda environments. */
    {"conda-meta|../conda-meta", true, "bin|nvvm/bin", "include", "lib64|lib/x64|lib", "lib64|lib|bin/x64|bin",
     "nvvm/libdevice|lib|bin"},
    /* NVIDIA's installer for Windows, the wheels from CUDA 13, and old toolkits for Linux. */
    {NULL, false, "bin|nvvm/bin", "include", "lib64|lib/x64|lib", "lib64|lib|bin/x64|bin/x86_64|bin", "nvvm/libdevice"},
};

/* Where a root may lie below a path that the user names. */
static const char roots[] = ".|Library|cu1*|nvidia/cu1*|nvidia|lib/python*/site-packages/nvidia/cu1*|"
                            "lib/python*/site-packages/nvidia|Lib/site-packages/nvidia/cu1*|Lib/site-packages/nvidia";

static const char *first_file(struct strings folders, const char *patterns) {
    LIST_FOR_EACH(folder, folders) {
        const char *path = places_first(*folder, patterns);
        if (file_exists(path))
            return path;
    }
    return NULL;
}

const char *cuda_toolkit_program(const struct cuda_toolkit *toolkit, const char *name) {
    return first_file(toolkit->tools, toolkit->for_windows ? text_concat(name, ".exe") : name);
}

const char *cuda_toolkit_header(const struct cuda_toolkit *toolkit, const char *name) {
    return first_file(toolkit->include, name);
}

static const char *version_from_headers(const struct cuda_toolkit *toolkit) {
    static const char *const sources[][2] = {{"cuda_runtime_api.h", "CUDART_VERSION"}, {"cuda.h", "CUDA_VERSION"}};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *text = file_try_text(cuda_toolkit_header(toolkit, sources[i][0]), HEADER_LIMIT);
        long number = macros_number(text, sources[i][1]);
        if (number > 0)
            return text_format("%ld.%ld", number / 1000, number % 1000 / 10);
    }
    return NULL;
}

/* For a toolkit without headers. The DLL's name comes last: from CUDA 11 it does not tell the minor version. */
static const char *version_from_names(const struct cuda_toolkit *toolkit) {
    const char *version =
        text_find_release(file_try_text(places_first(toolkit->path, "version.json|version.txt"), MEBIBYTE));
    const char *named = places_first(toolkit->path, "conda-meta/cudatoolkit-*|../conda-meta/cudatoolkit-*|"
                                                    "conda-meta/cuda-cudart-1*|../conda-meta/cuda-cudart-1*");
    if (!named)
        named = first_file(toolkit->runtime, "libcudart.so.*.*");
    if (!version && named)
        version = text_find_release(path_name(named));
    const char *dll = first_file(toolkit->runtime, "cudart64_*.dll");
    if (version || !dll)
        return version;
    long number = strtol(path_name(dll) + strlen("cudart64_"), NULL, 10);
    return number < 50 ? text_format("%ld.0", number) : text_format("%ld.%ld", number / 10, number % 10);
}

static const char *folder_holding(struct strings folders, const char *root, const char *more, const char *patterns) {
    struct strings all = places_all(root, more);
    strings_extend(&all, folders);
    const char *file = first_file(all, patterns);
    return file ? path_parent(file) : NULL;
}

static const struct cuda_toolkit *describe(const char *root) {
    const struct layout *layout = layouts;
    while (layout->mark && !places_first(root, layout->mark))
        layout++;
    struct cuda_toolkit *toolkit = arena_allocate(sizeof *toolkit);
    *toolkit = (struct cuda_toolkit){
        .path = root,
        .shared = layout->shared,
        .tools = places_all(root, layout->tools),
        .include = places_holding(root, layout->include, "*.h|cuda"),
        .library = places_holding(root, layout->library, "libcu*|cu*.lib"),
        .runtime = places_holding(root, layout->runtime, "libcu*.so*|libnv*.so*|cu*.dll|nv*.dll"),
        .libdevice = first_file(places_all(root, layout->libdevice), "libdevice*.10.bc"),
    };
    const char *runtime = first_file(toolkit->runtime, "cudart64_*.dll|libcudart.so*");
    toolkit->for_windows = first_file(toolkit->tools, "nvcc.exe") || first_file(toolkit->library, "cudart.lib") ||
                           (runtime && text_ends(runtime, ".dll"));
    toolkit->nvcc = cuda_toolkit_program(toolkit, "nvcc");
    if (!runtime && !cuda_toolkit_header(toolkit, "cuda_runtime_api.h|cuda.h"))
        return NULL;
    if (!(toolkit->version = version_from_headers(toolkit)))
        toolkit->version = version_from_names(toolkit);
    toolkit->cupti_include = folder_holding(toolkit->include, root, "extras/CUPTI/include", "cupti.h");
    struct strings libraries = strings_tail(toolkit->library, 0);
    strings_extend(&libraries, toolkit->runtime);
    toolkit->cupti_library = folder_holding(libraries, root, "extras/CUPTI/lib64|extras/CUPTI/libx64",
                                            "libcupti.so*|cupti64_*.dll|cupti.lib");
    return toolkit->version ? toolkit : NULL;
}

const struct cuda_toolkit *cuda_toolkit_at(const char *path) {
    const char *start = os_real_path(path);
    if (!start)
        return NULL;
    if (file_exists(start))
        start = path_parent(start);
    if (text_equal_any_case(path_name(start), "bin"))
        start = path_parent(start);
    if (text_equal(path_name(start), "cuda_runtime") || text_equal(path_name(start), "cuda_nvcc"))
        start = path_parent(start);
    if (text_matches(start, "*/targets/*-linux"))
        start = path_parent(path_parent(start));
    const struct cuda_toolkit *first = NULL;
    struct strings candidates = places_all(start, roots);
    LIST_FOR_EACH(root, candidates) {
        const char *real = os_real_path(*root);
        const struct cuda_toolkit *toolkit = real ? describe(real) : NULL;
        if (toolkit && toolkit->nvcc)
            return toolkit;
        first = first ? first : toolkit;
    }
    return first;
}

static void add(struct cuda_toolkits *found, const char *path, const char *origin) {
    const struct cuda_toolkit *toolkit = path ? cuda_toolkit_at(text_unquote(path)) : NULL;
    /* A wrapper directory's view is often named by CUDA_PATH, and is no toolkit of its own. */
    if (!toolkit || file_exists(path_join(toolkit->path, "../vcwrap.ini")))
        return;
    LIST_FOR_EACH(known, *found)
        if (os_same_file(known->path, toolkit->path))
            return;
    LIST_ADD(found, *toolkit);
    found->items[found->count - 1].origin = origin;
}

static void add_all(struct cuda_toolkits *found, const char *root, const char *patterns, const char *origin) {
    struct strings paths = root ? places_all(path_normalize(root), patterns) : (struct strings){0};
    LIST_FOR_EACH(path, paths)
        add(found, *path, origin);
}

static void add_search_path(struct cuda_toolkits *found) {
    struct strings folders = file_search_path("PATH");
    LIST_FOR_EACH(folder, folders)
        add_all(found, *folder, "nvcc|nvcc.exe", "PATH");
}

static void add_wheels(struct cuda_toolkits *found) {
    static const char wheels[] = "lib/python*/site-packages/nvidia|Lib/site-packages/nvidia";
    add_all(found, os_variable("VIRTUAL_ENV"), wheels, "pip");
    add_all(found, os_variable("CONDA_PREFIX"), wheels, "pip");
    add_all(found, os_variable("HOME"), ".local/lib/python*/site-packages/nvidia", "pip");
    add_all(found, os_variable("APPDATA"), "Python/Python*/site-packages/nvidia", "pip");
}

struct cuda_toolkits cuda_toolkits_find(void) {
    static const char *const variables[] = {"CUDA_PATH", "CUDA_HOME", "CUDA_TOOLKIT_PATH", "CUDA_ROOT"};
    struct cuda_toolkits found = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add(&found, os_variable(variables[i]), variables[i]);
    add_search_path(&found);
    add_all(&found, os_variable("CONDA_PREFIX"), ".", "conda");
    add_wheels(&found);
    if (OS_IS_WINDOWS)
        add_all(&found, os_variable("ProgramFiles"), "NVIDIA GPU Computing Toolkit/CUDA/v*", "the usual folder");
    else
        add_all(&found, "/", "usr/local/cuda|usr/local/cuda-*|opt/cuda|opt/cuda-*|opt/nvidia/hpc_sdk/*/*/cuda/*.*|usr",
                "the usual folder");
    return found;
}

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/find/places.h"

/* The root below a named path: archives unpack to cuda/ before 8.3, and to cudnn-*-archive/ since. */
static const char roots[] = ".|cuda|cudnn*|Library|nvidia/cudnn|v*|lib/python*/site-packages/nvidia/cudnn|"
                            "Lib/site-packages/nvidia/cudnn";

/* NVIDIA's installer for Windows has a folder for each CUDA release, such as include/12.9. `@` stands for its name. */
static const char *folder_holding(const char *root, const char *patterns, const char *cuda, const char *contents) {
    const char *release = cuda ? text_concat(text_version_start(cuda, 1), ".*") : "*.*";
    struct strings folders = places_holding(root, text_replace(patterns, "@", release), contents);
    return folders.count ? folders.items[0] : NULL;
}

static const char *header_version(const char *include) {
    struct strings headers = places_all(include, "cudnn_version.h|cudnn.h");
    LIST_FOR_EACH(header, headers) {
        const char *text = file_try_text(*header, MEBIBYTE);
        long major = macros_number(text, "CUDNN_MAJOR");
        if (major < 0)
            continue;
        long minor = macros_number(text, "CUDNN_MINOR"), patch = macros_number(text, "CUDNN_PATCHLEVEL");
        return text_format("%ld.%ld.%ld", major, minor < 0 ? 0 : minor, patch < 0 ? 0 : patch);
    }
    return NULL;
}

static const struct cudnn *describe(const char *root, const char *cuda) {
    static const char libraries[] =
        "lib64|lib/x64|lib/@/x64|lib|lib/*-linux-gnu|targets/*-linux/lib|bin/x64|bin/x86_64|bin/@/x64|"
        "bin/@|bin";
    const char *include =
        folder_holding(root, "include|include/@|include/*-linux-gnu|targets/*-linux/include", cuda, "cudnn.h");
    const char *version = include ? header_version(include) : NULL;
    if (!version)
        return NULL;
    struct cudnn *cudnn = arena_allocate(sizeof *cudnn);
    *cudnn = (struct cudnn){
        .path = root,
        .version = version,
        .include = include,
        .library = folder_holding(root, libraries, cuda, "cudnn.lib|libcudnn.so*"),
        .runtime = folder_holding(root, libraries, cuda, "cudnn64_*.dll|libcudnn.so.*"),
        .for_windows = folder_holding(root, libraries, cuda, "cudnn.lib|cudnn64_*.dll") != NULL,
    };
    return cudnn;
}

const struct cudnn *cudnn_at(const char *path, const char *cuda_version) {
    const char *start = path ? os_real_path(path) : NULL;
    struct strings candidates = start ? places_all(start, roots) : (struct strings){0};
    LIST_FOR_EACH(root, candidates) {
        const struct cudnn *cudnn = describe(*root, cuda_version);
        if (cudnn)
            return cudnn;
    }
    return NULL;
}

const struct cudnn *cudnn_find(const struct cuda_toolkit *toolkit) {
    const char *programs = os_variable("ProgramFiles");
    const char *const places[] = {
        toolkit->path,
        text_matches(path_name(toolkit->path), "cu1*") ? path_join(toolkit->path, "../cudnn") : NULL,
        os_variable("CUDNN_PATH"),
        os_variable("CUDNN_INSTALL_PATH"),
        programs ? path_join(path_normalize(programs), "NVIDIA/CUDNN") : NULL,
        OS_IS_WINDOWS ? NULL : "/usr/local/cudnn",
        OS_IS_WINDOWS ? NULL : "/usr",
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const struct cudnn *cudnn = places[i] ? cudnn_at(text_unquote(places[i]), toolkit->version) : NULL;
        bool is_view = cudnn && file_exists(path_join(cudnn->path, "../vcwrap.ini"));
        if (cudnn && !is_view && (cudnn->for_windows == toolkit->for_windows || !cudnn->runtime))
            return cudnn;
    }
    return NULL;
}

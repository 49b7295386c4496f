/* Inside the mingw back end's CUDA planner: what a compile and a device link share. */
#pragma once
#include "wrappers/backends/cuda/architectures.h"
#include "wrappers/backends/cuda/mingw.h"
#include "wrappers/backends/cuda/mingw_options.h"

struct cuda_mingw_job {
    const struct toolchain *toolchain;
    const struct invocation *invocation;
    struct plan *plan;
    struct cuda_mingw_options options;
    struct architectures architectures; /* never empty */
    const char *seed;
};

/* The path of a file in the call's temporary directory. */
const char *cuda_mingw_temporary(const struct cuda_mingw_job *job, const char *name);

/* Appends a step that runs one of the toolchain's tools. */
struct step *cuda_mingw_add_step(const struct cuda_mingw_job *job, enum program tool, struct strings arguments);

/* fatbinary's argument for one image; `kind` is "elf" or "ptx". */
const char *cuda_mingw_image(const char *kind, struct architecture architecture, const char *path);

/* Appends the step that packs the images in `arguments`, and returns the path of its fatbin. */
const char *cuda_mingw_add_fatbinary(const struct cuda_mingw_job *job, struct strings arguments);

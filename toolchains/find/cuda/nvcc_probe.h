/* Asks nvcc what it is and what it can do. On Linux, nvcc.exe is asked through Wine. */
#pragma once
#include "toolchains/find/cuda/toolkit.h"
#include "wrappers/record/toolchain.h"

struct nvcc_probe {
    const char *failure;       /* NULL, or why nvcc does not run; the rest is then unset */
    const char *version;       /* "12.9.86" */
    const char *architectures; /* the N of each sm_N, space-separated and oldest first */
    const char *flags;         /* the optional flags that it has, space-separated */
};

/* The toolkit must have an nvcc. `toolchain` tells where Wine is, and may be NULL. */
struct nvcc_probe nvcc_probe(const struct cuda_toolkit *toolkit, const struct toolchain *toolchain);

/* From the output of --version, or NULL. */
const char *nvcc_probe_version(const char *output);

/* From the output of --list-gpu-code, or from the values that --help allows for --gpu-code. */
const char *nvcc_probe_architectures(const char *output);

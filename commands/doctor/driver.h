/* NVIDIA's driver: its version numbers, and what it can run. */
#pragma once
#include "wrappers/backends/cuda/architectures.h"

/* The first driver version in nvidia-smi's output or in the name of libcuda's file: "580.65.06"; or NULL. */
const char *driver_version_in(const char *text);

/* The version that nvcuda.dll's own ends with: "551.61" for "31.0.15.5161"; NULL if it is malformed. */
const char *driver_version_of_dll(const char *file_version);

enum driver_fit { DRIVER_RUNS, DRIVER_COMPILES, DRIVER_CANNOT_RUN };

/* What the driver does with code for these architectures on the GPU sm_`gpu`. */
enum driver_fit driver_fit(struct architectures built, unsigned gpu);

/* This machine's NVIDIA GPUs. */
#pragma once
#include "support/base/list.h"

struct cuda_gpu {
    const char *name;
    const char *capability; /* "9.0" */
};

struct cuda_gpus {
    LIST_OF(struct cuda_gpu);
    const char *source;  /* who answered: "the driver" or "nvidia-smi" */
    const char *failure; /* if there are none, why */
};

struct cuda_gpus cuda_gpus_find(void);

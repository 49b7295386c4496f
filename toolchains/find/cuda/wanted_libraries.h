/* The CUDA libraries that a program, an extension, a wheel, an installed package or a cuda_config.h asks for. */
#pragma once
#include "toolchains/find/cuda/alias_plan.h"

struct wanted_name {
    const char *name;
    enum alias_reason reason;
};

struct wanted_names {
    LIST_OF(struct wanted_name);
};

/* Keeps each name once, with its strongest reason. Names of other libraries are left out. */
void wanted_add(struct wanted_names *wanted, const char *name, enum alias_reason reason);

/* Adds what `path` asks for and does not bring along. Ends the run if it is none of those kinds. */
void wanted_read(struct wanted_names *wanted, const char *path);

/* The cuda_config.h of the TensorFlow package in `folder`, or NULL. */
const char *wanted_tensorflow_config(const char *folder);

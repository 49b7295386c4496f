/* CUDA's part in the generated Bazel repository. */
#pragma once
#include "toolchains/choose/survey.h"

/* Writes cuda.bzl, and adds the toolkit's targets and bazelrc lines. Runs after cuda_write(). */
void cuda_write_bazel(struct survey *survey);

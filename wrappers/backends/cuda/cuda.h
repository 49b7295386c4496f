/* Compiles that go to nvcc. */
#pragma once
#include "wrappers/backends/planner.h"

/* The words of a call of `bin/nvcc`, with the contents of each --options-file in its place. */
struct strings cuda_expand_options_files(const struct toolchain *toolchain, struct strings words);

/* Whether it is a call of `bin/nvcc`, or a CUDA compile. For one that nvcc itself started, the wrapper is only the host
 * compiler. */
bool cuda_takes(const struct toolchain *toolchain, const struct invocation *invocation);

/* Takes the place of planner_plan() for such a call. */
const struct invocation *cuda_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan);

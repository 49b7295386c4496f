/* The wrapper as nvcc's host compiler: `nvcc -ccbin DIR/bin/cc`, rules_cuda, TensorFlow's own wrapper. */
#pragma once
#include "wrappers/backends/planner.h"

/* Whether the call is one of the passes that nvcc gives to its host compiler. */
bool host_is_called_by_nvcc(const struct invocation *invocation);

/* Plans such a call with the back end alone. */
void host_plan_for_nvcc(const struct toolchain *toolchain, const struct planner *host, struct invocation *invocation,
                        struct plan *plan);

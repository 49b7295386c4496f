/* Compiles that go to nvcc. */
#pragma once
#include "wrappers/backends/planner.h"

/* Whether cuda_plan() takes this call: `bin/nvcc`, a CUDA compile, or one that nvcc itself started. For the last the
 * wrapper is only the host compiler. */
bool cuda_takes(const struct invocation *invocation);

/* Plans a call that cuda_takes(). The arguments come translated for the host compiler, with those of ROLE_CUDA dropped;
 * it revises those that nvcc must see itself. Those of `bin/nvcc` come one word each, as ROLE_UNKNOWN. */
void cuda_plan(const struct toolchain *toolchain, const struct planner *host, struct invocation *invocation,
               struct plan *plan);

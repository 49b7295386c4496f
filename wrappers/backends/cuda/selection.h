/* Which GPUs a compile is for. */
#pragma once
#include "wrappers/backends/cuda/architectures.h"
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

/* The first of these that names any: clang's flags in the call (--cuda-gpu-arch and its kin), the variable
 * TF_CUDA_COMPUTE_CAPABILITIES, the setting. Empty if none does. The flags that take one away apply to all three.
 * A name that is malformed, or that the toolkit lacks, ends the run. */
struct architectures selection_of(const struct toolchain *toolchain, const struct invocation *invocation);

/* Whether the argument is one of the flags that selection_of() reads. */
bool selection_reads(const struct argument *argument);

/* Bazel's layering_check, with clang. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

/* Under -fmodules-strict-decluse every header must belong to a module, so this adds the system's headers to the
 * toolchain's, which Bazel names crosstool. Their folders differ among machines, and so cannot be in a file that Bazel
 * hashes. */
void layering_read(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);

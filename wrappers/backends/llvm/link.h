/* The link of an LLVM back end. */
#pragma once
#include "wrappers/backends/llvm/llvm.h"

/* Plans the link that cl or cc starts. `inputs` has, in the caller's order, the objects of the sources and every word
 * that is for the linker. A link is planned from what its inputs hold, so after a compile it is a call of the wrapper.
 */
void llvm_plan_implied_link(const struct llvm_driver *driver, const struct toolchain *toolchain,
                            const struct invocation *invocation, struct strings inputs, struct plan *plan);

/* A .S file in MASM's syntax, as libffi has: the C preprocessor reads it, and then the assembler. */
#pragma once
#include "wrappers/backends/planner.h"

/* Whether the call assembles such a file, and Microsoft's own tool would not do so as it is. */
bool masm_takes(const struct toolchain *toolchain, const struct invocation *invocation);

/* Returns the assembler's call. */
const struct invocation *masm_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan);

/* rc for the LLVM back ends. clang preprocesses, with the back end's target and headers, and llvm-rc compiles. Between
 * them they lack what this adds: UTF-16 scripts and headers, #pragma code_page, and backslashes in file names. */
#pragma once
#include "wrappers/backends/planner.h"

void llvm_plan_resources(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);

/* link, by clang's GNU driver and lld with MinGW-w64's libraries. */
#pragma once
#include "wrappers/backends/planner.h"

#define MINGW_TARGET "--target=x86_64-w64-mingw32"

void mingw_adjust_link(const struct toolchain *toolchain, struct invocation *invocation);
void mingw_plan_link(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);

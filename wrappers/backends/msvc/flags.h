/* The flags that the wrapper adds to a call of Microsoft's tools. Each gives way to the caller's own. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

/* What follows `start` in the last option that starts so, after its / or -, and that reaches the tool; or NULL. */
const char *msvc_flags_given(const struct invocation *invocation, const char *start);

/* Whether the caller asks cl for something that depends on where the files really are. */
bool msvc_flags_need_real_paths(const struct invocation *invocation);

/* For cl, before the caller's. */
struct strings msvc_flags_for_compiler(const struct toolchain *toolchain, const struct invocation *invocation);
/* For link, also where cl or ml64 starts it. */
struct strings msvc_flags_for_linker(const struct toolchain *toolchain, const struct invocation *invocation);
/* For any other program. */
struct strings msvc_flags_for_program(const struct toolchain *toolchain, enum program program);

/* The flags that the wrapper adds to a call of Microsoft's tools. Each gives way to the caller's own. */
#pragma once
#include "wrappers/backends/msvc/paths.h"

/* What follows `start` in the last option that starts so, after its / or -, and that reaches the tool; or NULL. */
const char *msvc_flags_given(const struct invocation *invocation, const char *start);

/* Whether the tool gets /pathmap, so that its outputs do not name the working directory. */
bool msvc_flags_map_paths(const struct toolchain *toolchain, const struct invocation *invocation);
/* Whether the outputs are to be reproducible, and would name the working directory whatever the flags. */
bool msvc_flags_need_fixed_directory(const struct toolchain *toolchain, const struct invocation *invocation);

/* For cl, before the caller's. */
struct strings msvc_flags_for_compiler(const struct msvc_paths *paths, const struct invocation *invocation);
/* For link, also where cl or ml64 starts it. */
struct strings msvc_flags_for_linker(const struct launcher *launcher, const struct invocation *invocation);
/* For any other program. */
struct strings msvc_flags_for_program(const struct toolchain *toolchain, const struct invocation *invocation,
                                      enum program program);

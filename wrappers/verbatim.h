/* The wrappers of DIR/tools, for build systems that identify a compiler, probe it and speak its own dialect. A dropped
 * or translated option would look supported to them, so here the real tool answers for each. */
#pragma once
#include "wrappers/wrapper.h"

/* Takes the place of wrapper_plan() under PURPOSE_VERBATIM. */
struct invocation *verbatim_plan(const struct toolchain *toolchain, const char *name, struct strings words,
                                 struct plan *plan);

/* Settles the options that the tables would otherwise translate or drop. vcwrap.ini's rules come first. */
void verbatim_keep_options(const struct toolchain *toolchain, struct invocation *invocation);

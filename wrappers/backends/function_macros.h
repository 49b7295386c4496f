/* gcc's -DF(x)=x. cl ignores a macro with parameters on its command line. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/plan.h"

/* Moves such macros of a call of cc into a header, which cl reads before any other. Returns the header's directory,
 * which is no dependency of the object; NULL if there is no such macro. */
const char *function_macros_prepare(struct invocation *invocation, struct plan *plan);

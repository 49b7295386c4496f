/* gcc's -DF(x)=x. cl ignores a macro with parameters on its command line, so it gets a header. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/plan.h"

/* Whether this -D or -U goes into the header. */
bool function_macros_take(const struct invocation *invocation, const struct argument *argument);

/* Plans the header, and adds the argument that names it. Returns the header's directory, which is no dependency of the
 * object; NULL if there is no such macro. */
const char *function_macros_plan(const struct invocation *invocation, struct plan *plan, struct arguments *arguments);

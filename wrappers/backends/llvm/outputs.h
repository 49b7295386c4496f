/* The files that cl or gcc would write for a call. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/plan.h"

/* The value of cl's option with this spelling, or with a colon after it; NULL if there is none. */
const char *outputs_value_of(const struct invocation *invocation, const char *spelling);

/* cl's name for a file made from `source`. `given` may be missing, name a directory, or lack its suffix. */
const char *outputs_name(const char *given, const char *source, const char *suffix);

/* NULL for standard output. */
const char *outputs_of_compile(const struct invocation *invocation, const char *source, struct plan *plan);
const char *outputs_of_link(const struct invocation *invocation, const char *suffix);

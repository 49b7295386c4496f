/* The files that cl or gcc would write for a call. */
#pragma once
#include "wrappers/options/invocation.h"

/* The value of cl's option with this spelling, or with a colon after it; NULL if there is none. */
const char *outputs_value_of(const struct invocation *invocation, const char *spelling);

/* cl's name for a file made from `source`. `given` may be missing, name a directory, or lack its suffix. */
const char *outputs_name(const char *given, const char *source, const char *suffix);

/* The object of a call that compiles or assembles `source`, and does not link. */
const char *outputs_object(const struct invocation *invocation, const char *source);
/* Whatever a compile makes of `source`; NULL for standard output. */
const char *outputs_of_compile(const struct invocation *invocation, const char *source);
const char *outputs_of_link(const struct invocation *invocation, const char *suffix);

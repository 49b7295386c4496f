/* What ml64 and ml lack beside cl: a list of the files that they read, and a way to keep the directory out of an
 * object. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* They apply an option only to the files after it, where gcc's -o may come last. */
void msvc_assembler_order(struct invocation *invocation);

/* Does what is left after the assembler has ended with `status`. */
void msvc_assembler_finish(const struct launcher *launcher, const struct invocation *invocation, int status);

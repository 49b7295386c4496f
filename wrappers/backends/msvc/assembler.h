/* What ml64 and ml lack beside cl: a list of the files that they read, and a way to keep the directory out of an
 * object. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* Does what is left after the assembler has ended with `status`. */
void msvc_assembler_finish(const struct launcher *launcher, const struct invocation *invocation, int status);

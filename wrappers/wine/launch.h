/* One command under Wine, in a session that starts and ends with it. For the launcher only. */
#pragma once
#include "wrappers/run/launcher.h"

/* Starts the session, and changes the command into the one that runs in it. */
struct wine_launch *wine_launch_begin(const struct launcher *launcher, struct os_command *command);

/* Prints what explains a failure, and ends the session with every process left in it. Returns the result that Windows
 * would have given. Ends the run if that is not known. */
struct os_result wine_launch_end(struct wine_launch *launch, struct os_result result);

/* The TMP or TEMP that these changes set, or NULL. */
const char *wine_launch_temporary(struct strings environment);

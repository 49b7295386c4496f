/* Inside wine/ only: prints the stacks of a failed run, with functions, and with source paths of this host. */
#pragma once
#include "wrappers/wine/parent.h"

/* `symbols` is the parent's command of that name, in the session whose drive C is `drive`, which must still run. */
void wine_stacks_print(struct wine_stacks stacks, const struct launcher *launcher, const char *drive,
                       struct os_command symbols);

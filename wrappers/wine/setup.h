/* What commands need of the things that are made once for each Wine. */
#pragma once
#include "wrappers/record/toolchain.h"

/* Makes them now, so that the seconds which that takes fall inside no test's time limit. It does nothing without Wine,
 * with a WINEPREFIX, or for another target; and a Wine that does not work is for the first run to report. */
void wine_setup(const struct toolchain *toolchain);

/* The path of one of Wine's own programs, such as cmd.exe; NULL if there is none. `toolchain` may be NULL. */
const char *wine_setup_program(const struct toolchain *toolchain, const char *name);

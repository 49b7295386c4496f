/* Inside wine/ only: what is learned or made once for each installation of Wine. It is kept in DIR/wine, or else in the
 * user's cache, and is never written again. */
#pragma once
#include "wrappers/record/toolchain.h"

/* The folder of Wine's own Windows programs and DLLs, if a trial shows that this Wine runs in a bare prefix. Otherwise
 * NULL, and only the full start is safe. */
const char *wine_base_builtins(const struct toolchain *toolchain, const char *wine);

/* The prefix that others are cloned from: $WINEPREFIX if it is one, or else our own, which is made on first use. */
const char *wine_base_prefix(const struct toolchain *toolchain, const char *wine);

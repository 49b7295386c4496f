/* Inside wine/ only: the base that prefixes are cloned from, and the clones. */
#pragma once

/* No offer to install Mono or Gecko, no menu entries, and no debugger that waits after a crash. */
#define WINE_QUIET_OVERRIDES "mscoree,mshtml,winemenubuilder.exe,winedbg.exe="

/* $WINEPREFIX if it is a prefix. Otherwise a base in the folder `cache`, made on first use; or a temporary one, if
 * `cache` is NULL or cannot be written. */
const char *wine_prefix_base(const char *wine, const char *cache);

/* Fills the empty folder `prefix` with a copy of the base's registry and links to its files. `temporary` is the
 * Windows path for TMP and TEMP, or NULL for a folder of the prefix. */
void wine_prefix_clone(const char *base, const char *prefix, const char *temporary);

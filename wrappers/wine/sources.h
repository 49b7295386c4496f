/* Reproducible debug information has fixed names in place of real folders. This finds the real ones again. */
#pragma once
#include "wrappers/run/launcher.h"

/* The source file that the debug information of `module` names as `recorded`: its absolute path if it is found, and
 * otherwise the path from where it was compiled. `module` is a real path. */
const char *wine_source_path(const struct launcher *launcher, const char *module, const char *recorded);

/* The folders in which `module` may have been compiled, the most likely first. */
struct strings wine_source_roots(const struct launcher *launcher, const char *module);

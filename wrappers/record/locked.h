/* Holds the files that a call uses to the lock. Each function ends the run, with the file's name and the fix, if one
 * has changed, is gone, or is new in a locked folder. A file whose stamp is that of the ledger is not read. */
#pragma once
#include "wrappers/record/toolchain.h"

/* The tool with this key and its parts; all tools for NULL. */
void locked_check_tools(const struct toolchain *toolchain, const char *key);

/* Those of the headers that the lock covers. The paths are absolute and normalized. */
void locked_check_headers(const struct toolchain *toolchain, struct strings headers);
/* For a compile that will not say which it read. It costs a stat() for each. */
void locked_check_every_header(const struct toolchain *toolchain);

/* All libraries, since objects and other libraries name them too, and no linker says which it read. */
void locked_check_libraries(const struct toolchain *toolchain);

/* The DLLs that a built program may load from the toolchain. */
void locked_check_runtime(const struct toolchain *toolchain);

/* Libraries under the names that link.exe would find them by: in any letter case, and in MinGW's spelling too. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

struct library {
    const char *path; /* NULL if it was not found */
    bool is_system;   /* it is the toolchain's */
};

/* The library that an input, /DEFAULTLIB, /WHOLEARCHIVE: or -l names, or NULL. */
const char *libraries_name_in(const struct argument *argument);

/* Looks in the working directory, the caller's library paths and then the toolchain's. */
struct library libraries_find(const struct toolchain *toolchain, const struct invocation *invocation, const char *name);

/* Plans a folder of links beside the output, for the toolchain's libraries and for those that objects name in
 * directives. A case-sensitive disk then resolves every spelling, and the PDB does not record where the SDK lies.
 * Returns the folder, for the library path; NULL if none is needed. */
const char *libraries_plan_aliases(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan);

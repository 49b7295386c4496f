/* What GNU's options need, beyond their rows, to keep their meaning for Microsoft's tools. */
#pragma once
#include "wrappers/options/invocation.h"

/* Appends to a call of cc the options that gcc assumes, and cl does not. */
void gnu_for_cl_add_defaults(struct invocation *invocation);

/* Revises the translations that depend on a value, on a file or on a neighbour. */
void gnu_for_cl_refine(struct invocation *invocation);

/* cl has no option that puts a directory behind the system's. Drops each -idirafter, and each -iquote that would hide
 * a header of `system_folders`, and returns their directories, for the end of INCLUDE. */
struct strings translate_late_includes(struct invocation *invocation, struct strings system_folders);

/* A library's file, under Microsoft's name for it or under MinGW's, in any letter case. */
#pragma once
#include "wrappers/options/invocation.h"

/* `name` is Microsoft's, as b.lib. NULL if the directory has no such library. */
const char *library_file_in(const char *directory, const char *name);
/* The same, in the directories of the caller's -L and /LIBPATH. */
const char *library_file_of_caller(const struct invocation *invocation, const char *name);

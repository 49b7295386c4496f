/* Whether a compile with other include folders would find the headers that an earlier one found. */
#pragma once
#include "support/base/strings.h"

struct header_search {
    struct strings folders; /* normalized, in the order of the command line */
    struct strings headers; /* those that it read, but for the system's */
    struct strings probed;  /* the names that it asked for in vain */
    struct strings system_folders;
};

/* A file in `folders`, or in `source_folder`, that might take the place of a header of `earlier`, or that it probed
 * for; NULL if there is none. `folders` has all those of `earlier`. Letter case is ignored. */
const char *shadows_find(const struct header_search *earlier, struct strings folders, const char *source_folder);

/* A library's file, under Microsoft's name for it or under MinGW's, in any letter case. */
#pragma once
#include "support/base/strings.h"

/* Folders in the order of a search. They are listed once, when the first name is sought. */
struct library_folders {
    struct strings paths;
    bool is_listed;
    LIST_OF(struct library_entry);
};

/* `name` is Microsoft's, as b.lib. NULL if no folder has such a library. */
const char *library_file_in(struct library_folders *folders, const char *name);
/* The same, under that name only. */
const char *library_file_named(struct library_folders *folders, const char *name);

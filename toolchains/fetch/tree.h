/* One part's folder while it is being made: which files of the archives it keeps, and where. */
#pragma once
#include "toolchains/fetch/parts.h"

struct tree {
    enum part_id id;
    const struct part *part;
    const char *root;
    const struct payload *payload; /* the one being unpacked */
    struct string_set files;
    struct strings folders; /* as they were first spelled */
};

/* The patterns of the members that are kept, below an archive's top folder; none for all. */
struct strings tree_wanted(const struct tree *tree);

/* Ends the run if a member of this name could lead out of the folder that it is unpacked in. */
void tree_check_name(const struct tree *tree, const char *name);

/* The name below the root for a member of the payload, in a folder that now exists. NULL if the member is not kept, or
 * if an earlier payload had it. */
const char *tree_place(struct tree *tree, const char *name);

/* Adds what the archives lack, and ends the run unless the part's main files are there. */
void tree_finish(const struct tree *tree);

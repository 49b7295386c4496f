/* The files that were unpacked into a part's folder, which tells them from the user's. */
#pragma once
#include "toolchains/fetch/parts.h"

struct inventory {
    const char *part; /* a hash of the part's entry in a lock; NULL if the inventory is unknown, and so empty */
    int64_t taken;    /* a file that is older, and has its size, counts as unchanged without being read */
    struct strings names;
    struct string_set files, folders, sizes, hashes;
};

/* The text that describes all that is in `folder` now. */
const char *inventory_text(const char *folder, enum part_id id, const struct part *part);
struct inventory inventory_parse(const char *text);
/* Unknown if the file is missing, or is a seal. */
struct inventory inventory_read(const char *path);

/* Whether the file `name`, which the inventory lists, is still as it was. */
bool inventory_is_intact(const struct inventory *inventory, const char *folder, const char *name);
/* Whether the file at `path` is this part's inventory, and all that it lists is intact. */
bool inventory_vouches(const char *path, const char *folder, enum part_id id, const struct part *part);

/* Whether two files, or two links, have the same contents. */
bool files_are_equal(const char *first, const char *second);

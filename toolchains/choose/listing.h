/* Files by their hashes, for the lock and for the next ledger. */
#pragma once
#include "wrappers/record/ledger.h"

/* Zeroed, it knows no file, and so reads each. */
struct listing {
    struct bytes known;            /* a ledger, whose hash counts for a file that still has its stamp */
    struct ledger_entries entries; /* the files of this run */
};

/* Adds a file, and returns its hash; NULL if it cannot be read, and os_error() says why. */
const char *listing_add_file(struct listing *listing, enum ledger_role role, const char *path);

/* Adds the files of the lock's tree `name`, and returns what the lock holds for it. */
const char *listing_add_tree(struct listing *listing, const char *name, const char *directory);

/* "changed: PATH", "added: PATH" or "missing: PATH" for each file of a tree that is not the same in both ledgers. */
struct strings listing_changes(struct bytes before, struct bytes now, const char *name, const char *directory);

/* The entry of a file that `init` wrote, as the file is now. It has no hash if the file is gone or is a folder. */
struct ledger_entry listing_written(struct bytes known, const char *directory, const char *name);

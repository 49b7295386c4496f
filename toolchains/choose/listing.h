/* Files by their hashes. A listing has one line "HASH NAME/RELATIVE" for each file of the tree NAME. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

/* In a wrapper directory: the listings of all its trees, so that `verify` can name the file that changed. */
#define MANIFEST_FILE "vcwrap.files"
/* The name there of what `init` itself wrote. */
#define MANIFEST_OWN_FILES "written"
/* In a wrapper directory: hashes by each file's size and time, which spare `init` and `doctor` from reading it again.
 */
#define HASHES_FILE ".vcwrap.hashes"

/* Zeroed, it knows none. */
struct hashes {
    struct strings known; /* sorted lines "STAMP PATH HASH" */
    struct strings used;  /* those of this run */
};

struct hashes hashes_read(const char *directory);
void hashes_write(struct hashes *hashes, const char *directory);
/* NULL if the file cannot be read; os_error() says why. */
const char *hashes_of(struct hashes *hashes, const char *path);

const char *listing_of_tree(struct hashes *hashes, const char *name, const char *directory);
/* Of the files and trees at `paths`, which are relative to a wrapper directory. */
const char *listing_of_own_files(struct hashes *hashes, const char *directory, struct strings paths);
/* What the lock holds for a tree with this listing. */
const char *listing_summary(const char *listing);

/* "changed: PATH", "added: PATH" or "missing: PATH" for each file of the tree `name` that is not the same in both. */
struct strings listing_changes(const char *before, const char *now, const char *name, const char *directory);

/* The manifest of a wrapper directory, or NULL. */
const char *listing_read_manifest(const char *directory);

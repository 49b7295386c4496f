/* The patches of a wrapper directory, and what they do to the view's headers. */
#pragma once
#include "toolchains/find/cuda/view.h"

#define OVERLAY_PATCHES "overlay/patches"

struct overlay_patch {
    const char *name; /* for messages */
    const char *path;
    const char *text; /* in UTF-8 with LF, however the file was saved */
};

struct overlay_patches {
    LIST_OF(struct overlay_patch);
};

struct overlay_patch overlay_read(const char *path);

/* Those that the directory keeps, in the order that they apply. */
struct overlay_patches overlay_stored(const char *directory);

/* Keeps a patch after the others, whole or not at all. */
struct overlay_patch overlay_store(const char *directory, struct overlay_patch patch);

const char *overlay_hash(struct overlay_patches patches);

struct overlay_outcome {
    const char *failure;    /* NULL, or why the patch does not apply; the view is then of no further use */
    const char *omission;   /* NULL, or a message about a change that it only mentions */
    struct strings changed; /* names in the view */
    struct strings notes;   /* what a user would want to check */
};

/* Changes the view in memory. A malformed patch ends the run. */
struct overlay_outcome overlay_apply(struct view *view, const struct overlay_patch *patch);

/* Parses the `changed` headers of `view` through libclang, against the view as it is on disk. Ends the run if they have
 * an error that they did not have before. Returns a line that says who checked, or why nobody did. */
const char *overlay_check(const char *view_root, const struct view *view, struct strings changed,
                          struct strings system_include);

/* Which header of the view a patch means by a name. The patch may have been made in the include folder, above it, or
 * between two copies of it. */
#pragma once
#include "support/formats/patch.h"
#include "toolchains/find/cuda/view.h"

/* What the patch calls the include folder, as the headers that exist show: "b/copy/". NULL if none does. */
const char *overlay_root_of(const struct view *view, const struct patch *patch);

/* Both return NULL on failure. `root` may be NULL. */
struct view_file *overlay_find_header(const struct view *view, const struct patch_file *file, const char *root);
struct view_file *overlay_add_header(struct view *view, const struct patch_file *file, const char *root);

/* For the reader of patches only: the lines that name a file. Names come back with forward slashes. */
#pragma once
#include <stdbool.h>

/* From what follows "--- " or "+++ ". NULL for /dev/null. */
const char *patch_name(const char *text);
/* Whether that text has the date or the label of a file that does not exist. */
bool patch_name_is_absent(const char *text);

/* From what follows "diff --git ", where both names are as long as each other. Leaves them alone otherwise. */
void patch_git_names(const char *text, const char **old_name, const char **new_name);

/* Paths as text. Inside vcwrap they have forward slashes; on Windows backslashes are read as well. */
#pragma once
#include "support/base/strings.h"

bool path_is_separator(char c);
bool path_is_absolute(const char *path);

/* `name` under `directory`; an absolute `name` stands alone. */
const char *path_join(const char *directory, const char *name);
/* "." for a bare name. A root is its own parent. */
const char *path_parent(const char *path);
const char *path_name(const char *path);
/* From the last dot of the name, or "". */
const char *path_suffix(const char *path);
const char *path_with_suffix(const char *path, const char *suffix);

/* With forward slashes, and without ".", "name/..", doubled and trailing slashes. Follows no link. */
const char *path_normalize(const char *path);
/* Normalized, from the working directory. On Windows without quotes: no name has one, and cmd leaves one at the end of
 * "C:\path\". */
const char *path_absolute(const char *path);
/* The rest of `path` below `directory`, or NULL. Both are normalized. Windows ignores letter case. */
const char *path_inside(const char *path, const char *directory);
bool path_is_inside_any(const char *path, struct strings directories);

const char *path_with_backslashes(const char *path);
/* As this host's users write it. */
const char *path_native(const char *path);

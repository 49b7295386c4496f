/* Finds files by patterns, in which `*` stands for any part of one name. */
#pragma once
#include "support/base/strings.h"

/* The names that match one pattern, highest version first. */
struct strings places_matching(struct strings names, const char *pattern);

/* What exists below `root` and matches any of the |-separated `patterns`, in their order. The matches of one pattern
 * come highest version first. `root` is taken literally, and "." is `root` itself. */
struct strings places_all(const char *root, const char *patterns);

/* The first of those, or NULL. */
const char *places_first(const char *root, const char *patterns);

/* The folders among the matches of `patterns` that hold a match of `contents`, each real folder once. */
struct strings places_holding(const char *root, const char *patterns, const char *contents);

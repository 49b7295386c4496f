/* The SDK's MSIs, which msiexec unpacks on Windows and msiextract on Linux. */
#pragma once
#include "toolchains/fetch/cache.h"
#include "toolchains/fetch/tree.h"

/* Ends the run if the program is missing. */
const char *installers_program(void);

/* Makes a folder to unpack the part's MSIs in, and returns it. It is `scratch`, unless that is too long for msiexec. */
const char *installers_gather(const struct cache *cache, const struct part *part, const char *scratch);

/* Unpacks the tree's present payload, and returns the new folder that holds its files. */
const char *installers_extract(const struct cache *cache, const struct tree *tree, const char *gathered);

/* Turns a part's payloads into its folder. */
#pragma once
#include "toolchains/fetch/cache.h"

/* Ends the run if a program that this would need is missing. */
void unpack_check_programs(const struct part *part);

/* Makes `root`, from the cache. `scratch` is a free name on the same disk. */
void unpack_part(const struct cache *cache, enum part_id id, const struct part *part, const char *root,
                 const char *scratch);

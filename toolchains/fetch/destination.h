/* DEST: a folder for each part, and the lock that describes them. */
#pragma once
#include "toolchains/fetch/cache.h"

/* Ends the run if a part would replace something that `fetch` did not make. Writes nothing. */
void destination_check(const char *directory, const struct parts *parts);

/* Whether the part is there, as it was unpacked. */
bool destination_has(const char *directory, enum part_id id, const struct part *part);

/* The parts that an earlier run put there, and that are still whole. */
struct parts destination_parts(const char *directory);

/* Unpacks all the parts that are not there yet, and only then puts them in place and writes the lock. Other parts of
 * an earlier run stay, and are added to `parts`; with `exactly`, they are removed. Waits for another run to finish. */
void destination_fill(const struct cache *cache, const char *directory, struct parts *parts, bool exactly);

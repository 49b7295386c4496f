/* DEST: a folder for each part, and the lock that describes them. */
#pragma once
#include "toolchains/fetch/cache.h"

/* If a run was killed while it moved folders, puts them back. */
void destination_recover(const char *directory);

/* The parts that earlier runs put there. */
struct parts destination_parts(const char *directory);

/* Ends the run if a part would replace a folder that `fetch` did not make. Writes nothing. */
void destination_check(const char *directory, const struct parts *parts);

/* Whether the part is there, as it was unpacked. The user may have added files. */
bool destination_has(const char *directory, enum part_id id, const struct part *part);

/* Unpacks all the parts that are not there yet, and then puts them and the lock in place, all or none. Other parts of
 * an earlier run stay, and are added to `parts`; with `exactly`, they are removed. Files that the user added stay where
 * they are, and those that the user changed are set aside. Waits for another run to finish. */
void destination_fill(const struct cache *cache, const char *directory, struct parts *parts, bool exactly);

/* clang's header maps: hash tables on disk from the name in an #include, in any letter case, to a file. A compile reads
 * only the entries that it asks for. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/list.h"

struct header_map_entry {
    const char *name;
    /* What stands before the name in the file's path. If it is relative, clang searches on for that path. */
    const char *prefix;
};

struct header_map {
    LIST_OF(struct header_map_entry);
};

/* Of names that differ only in letter case, the first counts. */
struct bytes header_map_bytes(struct header_map map);

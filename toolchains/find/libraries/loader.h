/* Where Windows and Linux look for a shared library. Nothing is loaded. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

/* The folders that the system searches for any program, in order. On Linux, Windows means Wine. */
struct search_path {
    bool for_windows;
    struct strings system;   /* Windows' own folders, which come before `variable` */
    struct strings variable; /* of PATH, WINEPATH or LD_LIBRARY_PATH */
    struct strings cached;   /* Linux: the files in ldconfig's cache, which come after `variable` */
    struct strings fallback; /* Linux: the folders that come last */
};

struct search_path loader_search_path(bool for_windows);

/* A path from a variable, as this host spells it. On Linux, one with a drive letter is taken as Wine's. */
const char *loader_host_path(const char *path);

/* The file of that name in `folder`, or NULL. Windows ignores letter case. */
const char *loader_file_in(bool for_windows, const char *folder, const char *name);

/* The paths of every file of that name in these folders, in order. */
struct strings loader_files_in(bool for_windows, struct strings folders, const char *name);

/* Every copy on the search path, each real file once. The first wins. */
struct strings loader_copies(const struct search_path *path, const char *name);

/* The paths in the bytes of an ld.so.cache: at most 65536. */
struct strings loader_parse_cache(struct bytes cache);

/* The paths among a call's arguments, as Microsoft's tools can take them: in Windows' form, and within MAX_PATH. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/plan.h"

/* MAX_PATH, less the closing NUL. The tools keep to it whatever LongPathsEnabled says. */
enum { MSVC_PATH_LIMIT = 259 };

/* A short name for a directory: its 8.3 form, or a link in the call's temporary directory. */
struct msvc_alias {
    const char *alias;    /* absolute, as the tools are given it */
    const char *original; /* as the caller named it */
};

struct msvc_paths {
    LIST_OF(struct msvc_alias);
    struct strings too_long; /* files that no alias brings within the limit */
    struct strings includes; /* the include directories, as the tools search them */
};

/* Revises the output of each argument that holds a path. */
struct msvc_paths msvc_paths_translate(struct invocation *invocation, struct plan *plan);

/* A line of a tool's output, with the originals in place of aliases. */
const char *msvc_paths_restore(const struct msvc_paths *paths, const char *line);

/* The length that counts against the limit: in UTF-16 units, from the drive letter on. */
size_t msvc_path_length(const char *path);

/* The paths among a call's arguments, as Microsoft's tools can take them: in Windows' form, and within MAX_PATH. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* MAX_PATH, less the closing NUL. The tools keep to it whatever LongPathsEnabled says. */
enum { MSVC_PATH_LIMIT = 259 };

/* A short name for a directory: its 8.3 form, or a drive of its own under Wine. */
struct msvc_alias {
    const char *alias;    /* absolute, as the tools are given it, with no closing backslash */
    const char *original; /* as the caller named it */
};

struct msvc_paths {
    struct launcher *launcher;
    LIST_OF(struct msvc_alias);
    struct strings too_long; /* files that no alias brings within the limit */
    struct strings includes; /* the include directories, as the tools search them */
};

/* Spells each path in `arguments` for the tool. The launcher has `view`, unless the paths need more room.
 * With `hides_directory`, the working directory gets one name that /pathmap can replace, however the caller spells it.
 */
struct msvc_paths msvc_paths_translate(const struct toolchain *toolchain, struct arguments arguments,
                                       enum launcher_view view, bool hides_directory);

/* A line of a tool's output, with the originals in place of 8.3 names. */
const char *msvc_paths_restore(const struct msvc_paths *paths, const char *line);

/* The length that counts against the limit: in UTF-16 units, from the drive letter on. */
size_t msvc_path_length(const struct launcher *launcher, const char *path);

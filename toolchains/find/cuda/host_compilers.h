/* gcc and clang on a Linux machine. */
#pragma once
#include "support/base/strings.h"

struct host_compiler {
    const char *family;     /* "msvc", "gcc", "clang" or "clang-cl" */
    const char *version;    /* "14.44.35207" (the toolset), "12.2.0" */
    unsigned msc_ver;       /* 1944, or 0 */
    struct strings include; /* its system headers */
};

struct host_compilers {
    LIST_OF(struct host_compiler);
    struct strings paths; /* one for each */
};

/* Adds the compiler at `path`. Returns NULL, or why it does not compile C++. */
const char *host_compilers_add(struct host_compilers *compilers, const char *path);

/* A program by its path, or by its name on PATH. NULL if there is none but a cache's link or one of vcwrap's wrappers.
 */
const char *host_compilers_program(const char *name);

/* Those on PATH, with versioned names too: gcc before clang, each newest first. */
struct host_compilers host_compilers_find(void);

/* Definitions that clash between a project's headers and CUDA's. */
#pragma once
#include "toolchains/find/cuda/toolkit.h"

struct cuda_place {
    const char *file;
    unsigned line;
};

struct cuda_conflict {
    const char *message; /* clang's: "redefinition of 'half'" */
    struct cuda_place project, cuda;
};

struct cuda_conflicts {
    LIST_OF(struct cuda_conflict);
    struct strings missing; /* includes that were not found, so that the list may be incomplete */
    const char *libclang;   /* "libclang 19.1.7"; NULL if it did not run */
    const char *failure;    /* then, why not */
};

/* Parses `source` through libclang. Of `flags`, in cl's or GNU's spelling, it reads include folders, defines, forced
 * includes, the standard and `-x cuda`. `cuda_include` are the folders of CUDA's headers: a toolkit's `include`, or a
 * wrapper directory's "cuda_include". `system_include` replaces this host's own C++ headers with MSVC's; it may be
 * empty. An unreadable source ends the run. */
struct cuda_conflicts cuda_conflicts_find(const char *source, struct strings flags, struct strings cuda_include,
                                          struct strings system_include);

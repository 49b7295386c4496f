/* Which file of a toolkit can stand for a name that a program asks for. */
#pragma once
#include "toolchains/find/cuda/library_names.h"
#include "toolchains/find/cuda/toolkit.h"

/* How it is known that a name is wanted. */
enum alias_reason {
    ALIAS_VERSIONED,  /* imported on Linux, with symbol versions, which NVIDIA names after the real soname */
    ALIAS_NAMED,      /* by the user */
    ALIAS_CONFIGURED, /* TensorFlow composes it, so no toolkit need ever have had it */
    ALIAS_IMPORTED,   /* the program was linked against a file of that name */
    ALIAS_MENTIONED,  /* the program holds it as text, and may be trying several */
};

enum alias_verdict {
    ALIAS_PRESENT,     /* the toolkit has that very name */
    ALIAS_SAFE,        /* it has the library, within one major version */
    ALIAS_OTHER_MAJOR, /* it has another major version, or symbols of another version */
    ALIAS_ABSENT,
};

struct alias {
    struct library_name name;
    enum alias_reason reason;
    enum alias_verdict verdict;
    const char *source; /* the path of the toolkit's file; NULL if absent */
};

struct aliases {
    LIST_OF(struct alias);
};

/* The folders with the shared libraries of a toolkit and its CUPTI, after those of `cudnn`, which may be NULL. */
struct strings alias_folders(const struct cuda_toolkit *toolkit, const struct cudnn *cudnn);

/* The verdict on one name, given the libraries in `folders`, which are of the CUDA release `release`. */
struct alias alias_plan(struct strings folders, const char *release, const char *name, enum alias_reason reason);

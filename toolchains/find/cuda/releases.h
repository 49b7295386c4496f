/* What each CUDA release and each Microsoft STL accepts, for when the installed headers and nvcc cannot be asked. */
#pragma once
#include <stdbool.h>

struct cuda_release {
    const char *version;                  /* "12.9" */
    unsigned least_msc_ver, most_msc_ver; /* inclusive */
    unsigned most_gcc, most_clang;        /* major versions, in the release's last update */
    const char *architectures;            /* the N of each sm_N, space-separated */
    const char *linux_driver;             /* the driver that it shipped with; NULL where that is not known */
    const char *windows_driver;           /* NULL where NVIDIA lists none */
    const char *source;                   /* of the compilers and architectures; drivers are from the release notes */
};

/* Oldest first. Ends with a zeroed row. */
extern const struct cuda_release cuda_releases[];

/* The row of "12.9" or "12.9.86"; NULL for a release that the table does not know. */
const struct cuda_release *cuda_release_find(const char *version);

/* The oldest driver that runs a release's programs, which from CUDA 11 is the same for a whole major version. NULL if
 * unknown. */
const char *cuda_least_driver(const char *version, bool for_windows);

/* Whether clang is made to read this release's headers. */
bool cuda_suits_clang(const char *version);

/* The STL's own checks, STL1002 and STL1000. */
struct stl_release {
    unsigned least_msc_ver, most_msc_ver;
    const char *least_cuda; /* "0" where there is no check */
    const char *least_clang;
    const char *source;
};

/* NULL for a toolset that the table does not know. */
const struct stl_release *stl_release_find(unsigned msc_ver);
/* Such a toolset gets the last row here, since demands only grow. */
const struct stl_release *stl_release_before(unsigned msc_ver);

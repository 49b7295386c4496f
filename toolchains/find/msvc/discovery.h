/* The Visual Studios, toolsets and Windows SDKs of this machine, known by what is on disk and never by a path's name.
 * Nothing here ends the run or needs a survey. A `target` is "x64", "x86" or "arm64". */
#pragma once
#include "support/base/strings.h"

enum msvc_layout {
    MSVC_LAYOUT_2015,   /* VC/bin/amd64 */
    MSVC_LAYOUT_MODERN, /* VC/Tools/MSVC/VERSION: 2017 and later, and msvc-wine */
    MSVC_LAYOUT_XWIN,   /* crt/ and sdk/, without programs */
};

struct msvc_sdk {
    const char *root;    /* ".../Windows Kits/10" */
    const char *version; /* "10.0.26100.0", "8.1" */
    const char *include; /* the parent of um and shared */
    const char *library; /* the parent of um */
    /* The C library's own two folders, which SDK 8.1 borrows from another. */
    const char *ucrt_include, *ucrt_library;
};

struct msvc_sdks {
    LIST_OF(struct msvc_sdk);
};

struct msvc_install {
    const char *root;   /* the parent of VC */
    const char *source; /* who led here first: "--vs", "BAZEL_VC", "the installer's records", ... */
    bool named;         /* the user chose it, so it comes before newer ones */
    unsigned year;      /* of its newest toolset */
    /* The SDKs that it can use: those that lie beside it, then the system's; each group newest first. */
    struct msvc_sdks sdks;
};

struct msvc_toolset {
    const struct msvc_install *install;
    enum msvc_layout layout;
    const char *directory; /* the parent of include and lib */
    const char *version;   /* "14.44.35207" */
    unsigned msc_ver;      /* 1944 */
    unsigned year;         /* of the Visual Studio that it first came with: 2022 */
    bool is_preview;
};

struct msvc_toolsets {
    LIST_OF(struct msvc_toolset);
};

struct msvc_machine {
    struct {
        LIST_OF(const struct msvc_install *);
    } installs;
    struct msvc_toolsets toolsets; /* best first: those of named installs, in the order of naming; then releases before
                                      previews, each newest first */
    struct msvc_sdks sdks;         /* every one, newest first */
    struct strings notes;          /* variables that were passed over, and why: "BAZEL_VC names ..., which ..." */
};

/* With `only` (the value of --vs: an install, its VC, or anything below that), nothing else is looked for.
 * `remembered` is an install that the environment named earlier. Both may be NULL. */
struct msvc_machine msvc_discover(const char *only, const char *remembered);

/* Whether `wanted` is a usual spelling of the toolset: 14.29, 14.29.30133, v142, 1929, 19.29, 2019, preview. */
bool msvc_toolset_matches(const struct msvc_toolset *toolset, const char *wanted);
/* Likewise: 10.0.22621.0, 10.0.22621, 22621, 10, 8.1. */
bool msvc_sdk_matches(const struct msvc_sdk *sdk, const char *wanted);

/* Whether a toolset can compile the headers of the SDK of this version. */
bool msvc_sdk_suits(const char *version, unsigned msc_ver, const char *target);

/* The oldest clang that the toolset's C++ library takes, from its own check; NULL if it has none. */
const char *msvc_least_clang(struct strings includes);

/* The folders with the toolset's programs for a target: cl's own, then any that holds its DLLs. None if cl is absent.
 */
struct strings msvc_toolset_programs(const struct msvc_toolset *toolset, const char *target);
/* The folders for INCLUDE and LIB, in order. None if the main one is absent. */
struct strings msvc_toolset_includes(const struct msvc_toolset *toolset);
struct strings msvc_toolset_libraries(const struct msvc_toolset *toolset, const char *target);
/* The folders with the DLLs that built programs need. */
struct strings msvc_toolset_runtimes(const struct msvc_toolset *toolset, const char *target);

struct strings msvc_sdk_programs(const struct msvc_sdk *sdk);
struct strings msvc_sdk_includes(const struct msvc_sdk *sdk);
struct strings msvc_sdk_libraries(const struct msvc_sdk *sdk, const char *target);
struct strings msvc_sdk_runtimes(const struct msvc_sdk *sdk, const char *target);

/* The first `name`.exe in these folders, or NULL. */
const char *msvc_find_program(struct strings directories, const char *name);

/* The targets that the toolset has libraries for. */
struct strings msvc_toolset_targets(const struct msvc_toolset *toolset);

/* From a toolset's version, also one newer than any known. */
unsigned msvc_msc_ver(const char *version);
unsigned msvc_year(unsigned msc_ver);

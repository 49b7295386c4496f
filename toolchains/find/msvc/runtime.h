/* Microsoft's runtime DLLs, as a toolchain's programs load them. */
#pragma once
#include "wrappers/record/toolchain.h"

/* The recorded folders of shared libraries, and then those of the toolset and the SDK that hold runtime DLLs: a toolset
 * without VC/Redist has them only beside cl.exe. */
struct strings msvc_runtime_folders(const struct toolchain *toolchain);

/* The first DLL of each name in those folders that is Microsoft's runtime for the target: C, C++, OpenMP or ASan. */
struct strings msvc_runtime_files(const struct toolchain *toolchain);

struct msvc_runtime_origins {
    struct strings microsoft, wine, missing; /* names of the main DLLs */
    const char *warning;                     /* if Wine's imitation of the C++ runtime will be loaded; else NULL */
};

/* Where programs under Wine get each from. */
struct msvc_runtime_origins msvc_runtime_origins(const struct toolchain *toolchain);

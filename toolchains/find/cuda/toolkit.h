/* CUDA toolkits and cuDNN as they lie on disk. Nothing here runs a program or ends the run. Paths are absolute, and a
 * folder that is listed exists. Either host reads both the Linux and the Windows layouts. */
#pragma once
#include "support/base/strings.h"

struct cuda_toolkit {
    const char *path;    /* the root, with links resolved */
    const char *origin;  /* how it was found: "CUDA_PATH", "PATH", "conda", "pip", "the usual folder"; NULL if named */
    const char *version; /* the release: "12.9" */
    bool for_windows;
    bool shared;               /* its folders hold other software too, as /usr and a conda environment do */
    const char *nvcc;          /* NULL in a toolkit that has only libraries */
    const char *libdevice;     /* the .bc file, or NULL */
    struct strings tools;      /* the folders of nvcc, ptxas and cicc */
    struct strings include;    /* the first holds cuda_runtime.h; only wheels before CUDA 13 have several */
    struct strings library;    /* for the linker, without the stubs */
    struct strings runtime;    /* the folders of its DLLs or shared objects */
    const char *cupti_include; /* or NULL */
    const char *cupti_library; /* or NULL */
};

struct cuda_toolkits {
    LIST_OF(struct cuda_toolkit);
};

/* The toolkit at `path`: its root, its bin folder, nvcc itself, a conda or Python environment, or a folder of wheels.
 * NULL if there is none. */
const struct cuda_toolkit *cuda_toolkit_at(const char *path);

/* This machine's toolkits, each once: those of CUDA_PATH and its kin, PATH and the active environment, then those in
 * the usual folders, newest first. */
struct cuda_toolkits cuda_toolkits_find(void);

/* A program of the toolkit, such as "ptxas" or "cicc", or NULL. */
const char *cuda_toolkit_program(const struct cuda_toolkit *toolkit, const char *name);

/* A header of the toolkit, such as "crt/host_config.h", or NULL. */
const char *cuda_toolkit_header(const struct cuda_toolkit *toolkit, const char *name);

struct cudnn {
    const char *path;    /* where it was looked for */
    const char *version; /* from the header: "9.10.1" */
    const char *include;
    const char *library; /* the folder of cudnn.lib or libcudnn.so*, or NULL */
    const char *runtime; /* the folder of cudnn64_*.dll or libcudnn.so.*, or NULL */
    bool for_windows;
};

/* The cuDNN at `path`: an unpacked archive or the folder around it, an installation, an environment or a toolkit.
 * Where it has a build for each CUDA release, the one for `cuda_version` (which may be NULL). NULL without a header. */
const struct cudnn *cudnn_at(const char *path, const char *cuda_version);

/* The cuDNN that goes with a toolkit: in it or beside it, at CUDNN_PATH or CUDNN_INSTALL_PATH, or in the usual folders.
 * NULL if there is none. */
const struct cudnn *cudnn_find(const struct cuda_toolkit *toolkit);

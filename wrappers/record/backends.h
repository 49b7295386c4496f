/* The back ends, each described by its traits. Other code asks for a trait, and names no back end. */
#pragma once
#include <stdbool.h>

/* Who made the compiler and the linker. */
enum vendor { VENDOR_MICROSOFT, VENDOR_LLVM, VENDOR_SYSTEM };

/* The system that programs are built for, and the C++ library and layout of classes that they have. */
enum abi { ABI_MSVC, ABI_MINGW, ABI_LINUX };

/* How the tools are started. */
enum launch {
    LAUNCH_HOST,    /* they are programs of this host */
    LAUNCH_WINDOWS, /* they are Windows programs on any host */
};

/* What compiles CUDA. */
enum cuda_route {
    CUDA_BY_WINDOWS_NVCC, /* nvcc.exe, whose host compiler has to be a Windows program */
    CUDA_BY_LINUX_NVCC,
    CUDA_BY_CLANG, /* with the headers and ptxas of a Linux toolkit */
};

struct backend {
    const char *name;
    enum vendor vendor;
    enum abi abi;
    enum launch launch;
    enum cuda_route cuda;
    bool static_runtime;  /* the generated toolchain links the C++ runtime statically, unless told otherwise */
    bool on_request;      /* `init` never chooses it by itself */
    const char *wrappers; /* the programs of DIR/bin, space-separated */
};

/* In the order that `init` tries them. ID names the back end's ID_planner (backends/planner.h) and its ID_survey
 * (toolchains/choose/survey.h). */
#define BACKENDS(ROW)                                                                                                  \
    ROW(msvc, "msvc", .vendor = VENDOR_MICROSOFT, .abi = ABI_MSVC, .launch = LAUNCH_WINDOWS,                           \
        .cuda = CUDA_BY_WINDOWS_NVCC,                                                                                  \
        .wrappers = "cl link lib ml64 ml cc nvcc dumpbin undname rc mt midl mc nmake armasm64")                        \
    ROW(clang_cl, "clang-cl", .vendor = VENDOR_LLVM, .abi = ABI_MSVC, .cuda = CUDA_BY_WINDOWS_NVCC,                    \
        .wrappers = "cl link lld-link lib llvm-lib ml64 ml cc nvcc undname rc mt")                                     \
    ROW(mingw, "mingw", .vendor = VENDOR_LLVM, .abi = ABI_MINGW, .cuda = CUDA_BY_CLANG, .static_runtime = true,        \
        .wrappers = "cl link lib ml64 cc nvcc undname rc mt")                                                          \
    ROW(native, "native", .vendor = VENDOR_SYSTEM, .abi = ABI_LINUX, .cuda = CUDA_BY_LINUX_NVCC, .on_request = true,   \
        .wrappers = "cc c++ ar nvcc")

/* Ends with a zeroed row. */
extern const struct backend backends[];

/* NULL if there is none. */
const struct backend *backend_named(const char *name);
/* The first back end with these traits, or NULL. */
const struct backend *backend_with(enum vendor vendor, enum abi abi);

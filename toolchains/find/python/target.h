/* A Python for Windows to build extensions for, as it lies on disk: python.org's, conda's, uv's, NuGet's, or a virtual
 * environment on one of them. It is never run. */
#pragma once
#include "support/base/strings.h"
#include "support/os/os.h"

/* In a wrapper directory: the files that Bazel needs of it, and the name under which vcwrap starts it. */
#define TARGET_PYTHON_FOLDER "python"
#define TARGET_PYTHON_PROGRAM (TARGET_PYTHON_FOLDER "/python" OS_PROGRAM_SUFFIX)

struct target_python {
    const char *program;
    const char *prefix;  /* the folder that its packages are installed in */
    const char *version; /* "3.12.4" */
    const char *machine; /* "x64", "x86" or "arm64" */
    bool is_free_threaded;
    const char *include;
    const char *library;       /* python312.lib */
    const char *numpy_include; /* NULL without NumPy */
    struct strings folders;    /* where the DLLs are that it and its packages load */
};

/* `path` is the interpreter or its folder. Ends the run, with the cause, if it is no whole Python for Windows. */
struct target_python target_python_open(const char *path);

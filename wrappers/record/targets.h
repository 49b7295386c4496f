/* What a toolchain can build for, under the name that each neighbour has for it. */
#pragma once

struct target {
    const char *name;                         /* the setting `target`, Microsoft's folders and /MACHINE */
    const char *os, *processor;               /* Bazel's constraints */
    const char *cpu;                          /* Bazel's --cpu */
    const char *triple;                       /* clang's, for the MSVC ABI */
    const char *family;                       /* Meson's, and xwin's folders */
    const char *cmake, *compiler_rt;          /* CMAKE_SYSTEM_PROCESSOR, and the suffix of LLVM's runtimes */
    const char *assembler;                    /* MASM's program, or NULL */
    const char *programs_2015, *library_2015; /* Visual Studio 2015's folders; the first list is space-separated */
};

#define TARGET_NAMES "x64 x86 arm64"

/* The Windows targets. Ends with a zeroed row. */
extern const struct target windows_targets[];
/* Windows on the processor that vcwrap itself runs on, which is also the default. */
#define TARGET_X64 (&windows_targets[0])

extern const struct target target_linux;

/* A Windows target, or NULL. */
const struct target *target_named(const char *name);

/* LLVM's part in `init`. */
#pragma once
#include "toolchains/choose/survey.h"

struct llvm {
    const char *bin;     /* NULL if there is no LLVM with clang, lld and llvm-lib */
    const char *version; /* "19.1.7" */
    const char *headers; /* clang's own */
};

#define LLVM_MISSING                                                                                                   \
    "no LLVM with clang, lld and llvm-lib was found (on Debian: apt install clang-19 lld-19 llvm-19; elsewhere: "      \
    "--llvm PATH)"

/* --llvm, BAZEL_LLVM, or else the newest on PATH and in the usual folders; with --locked, the lock's version. */
struct llvm llvm_find(struct survey *survey);
const char *llvm_program(const struct llvm *llvm, const char *name);
/* Records the tools, with `linker` as lld's name, and probes clang's flags. */
void llvm_record(struct survey *survey, const struct llvm *llvm, const char *linker);

/* LLVM's part in `init`. The surveys have the contract of msvc_survey(). */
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

const char *clang_cl_survey(struct survey *survey);
const char *mingw_survey(struct survey *survey);

/* Writes the headers that let clang use GCC's C++ library. */
void mingw_write_headers(struct survey *survey);
/* Writes the file that lets clang find system headers in any letter case. */
void llvm_write_case_file(struct survey *survey);

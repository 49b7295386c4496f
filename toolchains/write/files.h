/* The files of a wrapper directory. Paths are relative to it. What an earlier `init` wrote and this one does not is
 * removed. */
#pragma once
#include "toolchains/choose/survey.h"

#define OWN_PROGRAM "bin/vcwrap" OS_PROGRAM_SUFFIX

void files_write(struct survey *survey, const char *relative, const char *text);
/* Puts this program there, under the last component as its name. ".exe" is not added. */
void files_write_wrapper(struct survey *survey, const char *relative);
/* Notes a file or tree that the caller writes itself, and returns its absolute path. */
const char *files_claim(struct survey *survey, const char *relative);

/* The writers, in the order that `init` calls them. Each does nothing for a toolchain that has no use for it. */

/* The headers and the list that let clang use the system's headers. */
void write_llvm_headers(struct survey *survey);
/* The view of the CUDA toolkit. */
void write_cuda_view(struct survey *survey);
/* VC/ and the environment scripts. */
void write_vc(struct survey *survey);
/* cuda.bzl, and the toolkit's targets and bazelrc lines. */
void write_cuda_bazel(struct survey *survey);
/* The files for CMake, Meson and Cargo, and tools/. */
void write_build_systems(struct survey *survey);

/* The list of files that a wrapper directory is to hold. Writers add to it and change nothing on disk;
 * directory_commit() then makes the directory match. Names are relative to the directory, and a later file replaces an
 * earlier one of its name. */
#pragma once
#include "support/os/os.h"
#include "toolchains/choose/survey.h"

#define OWN_PROGRAM "bin/vcwrap" OS_PROGRAM_SUFFIX

void files_add(struct survey *survey, struct output output);
void files_write(struct survey *survey, const char *name, const char *text);
/* Puts this program there, under the last component as its name. ".exe" is not added. */
void files_write_wrapper(struct survey *survey, const char *name);
/* A symbolic link where the system has them, and else a hard link or a copy. */
void files_link(struct survey *survey, const char *name, const char *source);

/* Adds `name` as the last `init` made it from `source`, if neither has changed since. Returns whether it did. */
bool files_keep(struct survey *survey, const char *name, const char *source);

/* The files so far that match any of the |-separated patterns, in which `*` stands for any part of one name. They come
 * in the order of the patterns, and then highest version first. */
struct strings files_matching(const struct survey *survey, const char *patterns);
/* One of the files so far, or NULL. */
const struct output *files_find(const struct survey *survey, const char *name);

/* The writers, in the order that `init` calls them. Each does nothing for a toolchain that has no use for it. */

/* What lets clang use the system's headers and libraries. */
void write_llvm(struct survey *survey);
/* The view of the CUDA toolkit. */
void write_cuda_view(struct survey *survey);
/* VC/ and the environment scripts. */
void write_vc(struct survey *survey);
/* cuda.bzl, and the toolkit's targets and bazelrc lines. */
void write_cuda_bazel(struct survey *survey);
/* python.bzl, and the files and targets of the Python for the target. */
void write_python(struct survey *survey);
/* The files for CMake, Meson and Cargo, and tools/. */
void write_build_systems(struct survey *survey);

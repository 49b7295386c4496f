/* A call of `bin/nvcc` as a call of the wrapper for cl or cc. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

/* For clang, which stands in for nvcc with mingw and in an editor. What has no counterpart stays nvcc's. */
struct strings respelling_for_clang(struct strings words);

/* sccache never runs a compile of nvcc's. It asks for the steps with --dryrun and runs those itself, which would go
 * around the wrapper, and cannot work with Wine. So this answers such a question, and ends the run, with one step that
 * sccache takes for the host compiler's: a marked call of cl or cc. A marked call it turns back into one of nvcc. */
void respelling_serve_sccache(const struct toolchain *toolchain, const char **name, struct strings *words);

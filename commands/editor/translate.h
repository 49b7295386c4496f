/* A wrapper's call, as a command that clang-based tools can parse. */
#pragma once
#include "commands/editor/actions.h"
#include "wrappers/record/toolchain.h"

/* The command that the wrapper would run. Where that is cl.exe or nvcc, it is the same in clang's words. Headers that
 * clang wants and the CUDA toolkit lacks are made in `scratch`. A call that the wrapper would refuse ends the run. */
struct strings editor_translate(const struct toolchain *toolchain, struct compile_action action, const char *scratch);

/* CUDA for Windows with the mingw back end. clang compiles both sides for one target, so they agree on the layout of
 * types; NVIDIA's ptxas and fatbinary finish the device side. nvcc does not run: behind a MinGW compiler it would lay
 * out wchar_t and bit-fields as on Linux. */
#pragma once
#include "wrappers/backends/planner.h"

/* The toolkit as clang needs it, below the wrapper directory; the header there that each compile starts with; and the
 * source of a device link's object. */
#define CUDA_MINGW_DIRECTORY "cuda_mingw"
#define CUDA_MINGW_PRELUDE "vcwrap_mingw.h"
#define CUDA_MINGW_LINK_STUB "device_link.c"

/* Takes the place of cuda_plan(), with the same contract. */
const struct invocation *cuda_mingw_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                         struct plan *plan);

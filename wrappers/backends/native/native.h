/* What CUDA compiles share with the native back end. */
#pragma once
#include "wrappers/record/toolchain.h"

/* The value of PWD that reads the same in every directory. Compilers believe PWD if it names their directory. */
#define NATIVE_WORKING_DIRECTORY "/proc/self/cwd"

/* The compiler under the name that links C++: g++ for gcc, clang++ for clang. The compiler itself if there is none. */
const char *native_cpp_driver(const struct toolchain *toolchain);

/* "PATH=...", in which gcc finds its assembler and linker although Bazel scrubs the environment. */
const char *native_search_path(const struct toolchain *toolchain);

/* The places that differ between machines, in pairs: a directory, then the name that outputs get for it. Where one
 * lies inside another, it comes later. */
struct strings native_places(const struct toolchain *toolchain);

/* The flag that writes `name` for `directory` in debug information and __FILE__; none if the compiler lacks it. */
struct strings native_prefix_map(const struct toolchain *toolchain, const char *directory, const char *name);

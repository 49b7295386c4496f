/* DIR/runtime: the DLLs that built programs load, as files that Bazel can hand to tests and to packaging rules. */
#pragma once
#include "toolchains/write/files.h"

/* Adds the folder, and returns the values for the templates of the targets that use it. */
struct strings runtime_write(struct survey *survey);

/* The compiles of a target that names a precompiled_header. The rule (bazel/templates/repository/precompiled.bzl) gives
 * them --precompiled=HEADER, and says in HEADER.json what it made, from which flags, and how a compile uses it. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

#define PRECOMPILED_OPTION "--precompiled="

/* Adds the precompiled header if it fits this compile, and else the header's source. */
void precompiled_read(const struct toolchain *toolchain, struct invocation *invocation);

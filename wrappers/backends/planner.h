/* A back end turns an invocation into commands. The wrapper calls, in order: the tables' translation into `dialect`,
 * adjust(), and then plan() or, for CUDA, cuda_plan(). */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

struct backend {
    const char *name;
    enum dialect dialect; /* of its compiler: DIALECT_CL or DIALECT_GNU */
    /* Revises what the tables made of the arguments, for these very tools. May be NULL. */
    void (*adjust)(const struct toolchain *toolchain, struct invocation *invocation);
    /* What each compile gets besides the caller's arguments: the target, system headers, reproducibility. */
    struct strings (*compiler_flags)(const struct toolchain *toolchain, const struct invocation *invocation);
    void (*plan)(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);
};

extern const struct backend msvc_backend, clang_cl_backend, mingw_backend, native_backend;

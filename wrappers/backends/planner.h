/* A back end's planner turns an invocation into commands. The wrapper calls, in order: the tables' translation into
 * `dialect`, adjust(), and then plan() or, for CUDA, cuda_plan(). */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

struct planner {
    enum dialect dialect; /* of its compiler: DIALECT_CL or DIALECT_GNU */
    /* Revises what the tables made of the arguments, for these very tools. */
    void (*adjust)(const struct toolchain *toolchain, struct invocation *invocation);
    /* What each compile gets besides the caller's arguments: the target, system headers, reproducibility. */
    struct strings (*compiler_flags)(const struct toolchain *toolchain, const struct invocation *invocation);
    void (*plan)(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);
};

#define DECLARE_PLANNER(id, ...) extern const struct planner id##_planner;
BACKENDS(DECLARE_PLANNER)

const struct planner *planner_of(const struct toolchain *toolchain);

/* The folders of CUDA's headers that a compile is to get from its back end. */
struct strings planner_cuda_includes(const struct toolchain *toolchain, const struct invocation *invocation);

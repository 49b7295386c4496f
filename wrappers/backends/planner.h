/* The path of a call through a back end: it is read, each argument gets its verdict, and the planner makes the steps.
 */
#pragma once
#include "wrappers/options/policy.h"
#include "wrappers/options/translate.h"
#include "wrappers/run/plan.h"

struct planner {
    enum dialect dialect; /* of its compiler: DIALECT_CL or DIALECT_GNU */
    /* What these very tools make of an argument. translate_argument() gives the tables' answer. */
    struct verdict (*verdict)(const struct judge *judge, const struct argument *argument);
    /* What each compile gets besides the caller's arguments: the target, system headers, reproducibility. */
    struct strings (*compiler_flags)(const struct toolchain *toolchain, const struct invocation *invocation);
    void (*plan)(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);
    /* Optional: takes part in reading the call, after the user's rules. */
    void (*read)(const struct toolchain *toolchain, struct invocation *invocation);
    const struct llvm_driver *driver; /* of a back end that is built on llvm/llvm.h */
};

#define DECLARE_PLANNER(id, ...) extern const struct planner id##_planner;
BACKENDS(DECLARE_PLANNER)

const struct planner *planner_of(const struct toolchain *toolchain);

/* From words without response files to all the arguments of the call: the caller's, the rules' and the implied. */
const struct invocation *planner_read(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan);
struct judge planner_judge(const struct toolchain *toolchain, const struct invocation *invocation);
/* Decides a call that has been read, and adds its steps. Returns the decided call, in which some may be refused. */
const struct invocation *planner_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                      struct plan *plan);
/* Both, for a call that is part of another. */
const struct invocation *planner_call(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan);

/* The folders of CUDA's headers that a compile is to get from its back end. */
struct strings planner_cuda_includes(const struct toolchain *toolchain, const struct invocation *invocation);

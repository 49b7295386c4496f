/* Inside cuda/ only: one call on its way to nvcc. */
#pragma once
#include "wrappers/backends/planner.h"
#include "wrappers/options/rules.h"
#include "wrappers/run/launcher.h"

struct nvcc_call {
    const struct toolchain *toolchain;
    const struct invocation *invocation; /* as decided for the host compiler alone */
    struct plan *plan;
    const char *nvcc;
    bool windows; /* whether that is nvcc.exe */
    const struct launcher *launcher;

    struct rules rules; /* of [nvcc] */
    bool includes_by_host;

    /* nvcc's command, in this order. The back end's flags go first, so that the caller's override them. */
    struct arguments host_flags, callers, own, added;
    struct invocation asked; /* `callers` and what vcwrap.ini has `added`, as nvcc will read them */
    struct strings environment;
    const char *source;                /* this host's path of the only source file, or NULL */
    const char *output;                /* and of the file that it makes, or NULL */
    const char *workspace;             /* this call's own directory for nvcc's intermediate files */
    struct preprocessed *preprocessed; /* under -E of a CUDA source; else NULL */
};

/* Reads words for nvcc, applies the user's rules, and adds what is left to one of the call's lists. Returns the reason
 * of a rule that applied, or NULL. */
const char *nvcc_take(const struct nvcc_call *call, struct arguments *list, struct strings words);
/* Adds flags of the wrapper's own. */
#define NVCC_ADD(call, ...) nvcc_take(call, &(call)->own, STRINGS(__VA_ARGS__))
struct arguments nvcc_command(const struct nvcc_call *call);

/* A path of this host, as nvcc must be given it. */
const char *nvcc_path(const struct nvcc_call *call, const char *path);
/* Whether `init` found that this nvcc has an optional flag. */
bool nvcc_has_flag(const struct nvcc_call *call, const char *flag);
bool nvcc_is_at_least(const struct nvcc_call *call, const char *version);
/* Whether any source is compiled as CUDA, and not just handed to the host compiler. */
bool nvcc_compiles_cuda(const struct nvcc_call *call);

/* arguments.c: from the dialects of cl, gcc and the crosstools */

bool nvcc_includes_go_by_host(const struct nvcc_call *call);
struct verdict nvcc_foreign_verdict(const struct nvcc_call *call, const struct argument *argument);
/* nvcc's arguments that hand `words` to the host compiler. */
struct strings nvcc_for_host(const struct nvcc_call *call, struct strings words);
/* Those for one include directory that comes after the caller's. */
struct strings nvcc_for_include(const struct nvcc_call *call, const char *directory, bool system);

/* direct.c: from nvcc's own dialect */

/* A call of `bin/nvcc` as the compile that it is to the host compiler. */
const struct invocation *nvcc_as_compile(const struct invocation *invocation);
/* Whether -ccbin names a wrapper of this directory, as under rules_cuda. */
bool nvcc_names_own_wrapper(const struct nvcc_call *call);
/* What the host compiler gets for one of nvcc's own arguments, and what nvcc does. */
struct verdict nvcc_host_verdict(const struct toolchain *toolchain, const struct argument *argument);
struct verdict nvcc_own_verdict(const struct nvcc_call *call, const struct argument *argument);

/* host.c */

void nvcc_add_host(struct nvcc_call *call);

/* reproducible.c */

void nvcc_add_reproducibility(struct nvcc_call *call);
/* The part that has to ask nvcc first, for a call that is otherwise complete. */
void nvcc_replace_profile(struct nvcc_call *call);

/* steps.c */

/* In the system's temporary directory if that will do, else beside the output. */
void nvcc_choose_workspace(struct nvcc_call *call);
/* Adds the steps that run nvcc, report the headers and check the object. */
void nvcc_add_steps(struct nvcc_call *call);

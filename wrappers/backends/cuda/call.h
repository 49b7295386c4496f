/* Inside cuda/ only: one call on its way to nvcc. */
#pragma once
#include "wrappers/backends/planner.h"
#include "wrappers/run/launcher.h"

struct nvcc_call {
    const struct toolchain *toolchain;
    const struct planner *host;
    struct invocation *invocation;
    struct plan *plan;
    const char *nvcc;
    bool windows; /* whether that is nvcc.exe */
    const struct launcher *launcher;

    struct strings words;    /* nvcc's arguments so far */
    struct invocation asked; /* the caller's share of them, with what vcwrap.ini adds, as nvcc will read it */
    struct strings environment;
    const char *source;    /* this host's path of the only source file, or NULL */
    const char *output;    /* and of the file that it makes, or NULL */
    const char *workspace; /* this call's own directory for nvcc's intermediate files */
    bool logs;             /* --cuda_log */
};

/* A path of this host, as nvcc must be given it. */
const char *nvcc_path(const struct nvcc_call *call, const char *path);
/* Whether `init` found that this nvcc has an optional flag. */
bool nvcc_has_flag(const struct nvcc_call *call, const char *flag);
bool nvcc_is_at_least(const struct nvcc_call *call, const char *version);

/* arguments.c: from the dialects of cl, gcc and the crosstools */

/* Makes the output of each argument of `invocation` what nvcc must get for it. */
void nvcc_translate(struct nvcc_call *call, struct invocation *invocation);
/* nvcc's arguments that hand `words` to the host compiler. */
struct strings nvcc_for_host(const struct nvcc_call *call, struct strings words);
/* Those for one include directory that comes after the caller's. */
struct strings nvcc_for_include(const struct nvcc_call *call, const char *directory, bool system);

/* direct.c: from nvcc's own dialect */

/* Groups the words of a call of `bin/nvcc` into arguments, and revises them. */
void nvcc_revise_direct(struct nvcc_call *call);

/* host.c */

void nvcc_add_host(struct nvcc_call *call);

/* reproducible.c */

void nvcc_add_reproducibility(struct nvcc_call *call);
/* The part that has to ask nvcc first, for a step that is otherwise complete. */
void nvcc_prepare_reproducibility(const struct nvcc_call *call, struct step *step);

/* steps.c */

/* In the system's temporary directory if that will do, else beside the output. */
void nvcc_choose_workspace(struct nvcc_call *call);
/* Adds the steps that run nvcc, report the headers and check the object. */
void nvcc_add_steps(struct nvcc_call *call);

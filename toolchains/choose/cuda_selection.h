/* What the steps of choose/cuda.h hand on to each other, and to the writers. */
#pragma once
#include "toolchains/find/cuda/view.h"

struct cuda_selection {
    struct cuda_toolkits offered;       /* the one that --cuda names, or else those found, in order of preference */
    bool named;                         /* by --cuda, so that a fault is an error and not a warning */
    const struct cuda_toolkit *toolkit; /* the choice; NULL without CUDA */
    const char *fit;                    /* a line that says how it fits the host compiler; may be NULL */
    bool unsupported;                   /* it does not, and the user allowed that */
    struct view view;                   /* patched */
};

struct survey;

/* Ends the run if the user named the toolkit. Otherwise warns, and goes on without CUDA. */
void cuda_selection_give_up(struct cuda_selection *selection, const char *reason);

/* Ends the run if the place that a flag names lies in a view, which `init` would then make from itself. */
void cuda_selection_refuse_view(const struct survey *survey, const char *flag, const char *path);

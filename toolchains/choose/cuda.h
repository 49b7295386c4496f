/* CUDA's part in `init`, in the order of the calls. Without a toolkit each does nothing. */
#pragma once
#include "toolchains/choose/survey.h"

struct host_compiler {
    const char *family;     /* "msvc", "gcc" or "clang" */
    const char *version;    /* "14.44.35207" (the toolset), "12.2.0" */
    unsigned msc_ver;       /* 1944, or 0 */
    struct strings include; /* its system headers */
};

/* Finds the toolkit. */
void cuda_survey_find(struct survey *survey);

/* The index of the first candidate that the toolkit accepts; 0 without a toolkit. Each back end's survey calls it once.
 * If none passes, it ends the run, warns and gives up CUDA, or records --allow-unsupported. */
size_t cuda_choose_host(struct survey *survey, const struct host_compiler *candidates, size_t count);

/* Checks the architectures, and records nvcc and what it can do. Afterwards the fact "cuda" is the toolkit's version.
 */
void cuda_survey_record(struct survey *survey);

/* Writes the view of the toolkit. */
void cuda_write(struct survey *survey);

/* Surveys for the native back end, with the contract of msvc_survey(). */
const char *native_survey(struct survey *survey);

/* CUDA's part in `init`, in the order of the calls. Without a toolkit each does nothing. */
#pragma once
#include "toolchains/choose/survey.h"
#include "toolchains/find/cuda/host_compilers.h"

/* Finds the toolkit. */
void cuda_survey_find(struct survey *survey);

/* The index of the first candidate that the toolkit accepts; 0 without a toolkit. Each back end's survey calls it once.
 * If none passes, it ends the run, warns and gives up CUDA, or records --allow-unsupported. */
size_t cuda_choose_host(struct survey *survey, const struct host_compiler *candidates, size_t count);

/* Checks the architectures, and records nvcc and what it can do. Afterwards `lock.cuda` is the toolkit's version.
 */
void cuda_survey_record(struct survey *survey);

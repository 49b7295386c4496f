/* What `init` adds so that the mingw back end can compile CUDA with a Linux toolkit. For any other back end both
 * functions do nothing. */
#pragma once
#include "toolchains/choose/survey.h"

/* Call once the toolkit and the compiler are recorded. Returns NULL, or why they cannot work together. */
const char *cuda_mingw_survey(struct survey *survey);

/* Writes the toolkit as clang needs it, and an import library for each of `stems` ("cublas") that it has. Runs after
 * cuda_write(). */
void cuda_mingw_write(struct survey *survey, struct strings stems);

/* What lets clang compile CUDA for Windows with a Linux toolkit. */
#pragma once
#include "toolchains/write/files.h"

/* Writes the toolkit as clang needs it, and an import library for each of `stems` ("cublas") that it has. Runs after
 * write_cuda_view(), and does nothing for a back end that uses nvcc. */
void cuda_mingw_write(struct survey *survey, struct strings stems);

/* `text` with the fixes for the header `name`, such as "crt/math_functions.hpp". */
const char *cuda_mingw_fix_header(const char *name, const char *text);

/* Import libraries for CUDA's DLLs, where the toolkit has none. */
#pragma once
#include "toolchains/choose/survey.h"

/* Makes `output` from the text of a module definition (.def) file, with the toolchain's archiver. */
void imports_write(const struct survey *survey, const char *definitions, const char *output);

/* NVIDIA's wheels for Windows have DLLs and no import libraries. These are the libraries that the view lacks, each with
 * its DLL as the source. */
struct view imports_lacking(const struct view *view);

/* Makes one of those at `path`. */
void imports_write_for_dll(const struct survey *survey, const struct view_file *library, const char *path);

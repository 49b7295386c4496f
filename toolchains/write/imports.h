/* Import libraries for CUDA's DLLs, where the toolkit has none. */
#pragma once
#include "toolchains/write/files.h"

/* Adds the import library `name` for a shared library, made with the toolchain's archiver. `definitions_of` gives the
 * text of its module definition (.def) file, or NULL if it is to have none. */
void imports_write(struct survey *survey, const char *name, const char *library,
                   const char *(*definitions_of)(struct bytes library, const char *name));

/* NVIDIA's wheels for Windows have DLLs and no import libraries. This adds those that the view lacks. */
void imports_write_lacking(struct survey *survey);

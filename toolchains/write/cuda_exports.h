/* What CUDA's Windows DLLs export, read from them or from the Linux libraries of the same release, which export the
 * same functions. */
#pragma once
#include "support/base/buffer.h"

/* The DLL that matches a Linux library: "cudart64_12.dll" for "libcudart.so.12". NULL for any other kind of name. */
const char *cuda_dll_of_soname(const char *soname);

/* A module definition (.def) file for that DLL, with the functions of the 64-bit ELF library. NULL for any other file.
 */
const char *cuda_definitions_of(struct bytes library);
/* Likewise from the DLL itself, whose file has this name. NULL if it is no 64-bit DLL that exports functions. */
const char *cuda_definitions_of_dll(struct bytes library, const char *name);

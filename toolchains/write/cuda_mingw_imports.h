/* Import libraries for CUDA's Windows DLLs, made from the Linux libraries of the same release, which export the same
 * functions. */
#pragma once
#include "wrappers/base/buffer.h"

/* The DLL that matches a Linux library: "cudart64_12.dll" for "libcudart.so.12". NULL for any other kind of name. */
const char *cuda_dll_of_soname(const char *soname);

/* A module definition (.def) file for that DLL, with the functions of the 64-bit ELF library. NULL for any other file.
 */
const char *cuda_definitions_of(struct bytes library);

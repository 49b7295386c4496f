/* What the CUDA options of a call mean to clang, ptxas and fatbinary. */
#pragma once
#include "wrappers/options/verdict.h"

struct cuda_mingw_options {
    struct strings clang;  /* for both sides */
    struct strings device; /* for clang's device side alone */
    struct strings ptxas, fatbinary;
    bool relocatable, device_link, log;
};

/* Whether it is an option of nvcc or of a CUDA crosstool. */
bool cuda_mingw_is_own(const struct argument *argument);

/* What those say together, and the verdict on one of them. */
struct cuda_mingw_options cuda_mingw_options_of(const struct invocation *invocation);
struct verdict cuda_mingw_verdict(const struct argument *argument);

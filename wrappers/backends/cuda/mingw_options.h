/* What the CUDA options of a call mean to clang, ptxas and fatbinary. */
#pragma once
#include "wrappers/options/invocation.h"

struct cuda_mingw_options {
    struct strings clang;  /* for both sides */
    struct strings device; /* for clang's device side alone */
    struct strings ptxas, fatbinary;
    bool relocatable, device_link, log;
};

/* Reads the arguments of ROLE_CUDA, and records in each what became of it. */
struct cuda_mingw_options cuda_mingw_read_options(struct invocation *invocation);

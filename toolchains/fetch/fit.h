/* Which versions of the parts work together, as far as that is known before a download. */
#pragma once
#include "toolchains/fetch/parts.h"

/* Any member may be NULL. */
struct combination {
    const char *toolset, *cuda, *cuda_system, *llvm;
};

struct combination combination_of(const struct parts *parts);

/* Why `init` would refuse these, and what to do; NULL if nothing is known against them. */
const char *fit_obstacle(struct combination versions);

/* Whether there is no obstacle, and the toolset's demands on the others are known. */
bool fit_is_sure(struct combination versions);

/* Likewise an obstacle between a toolset, which may be NULL, and an SDK. */
const char *fit_sdk_obstacle(const char *toolset, const char *sdk, struct strings targets);

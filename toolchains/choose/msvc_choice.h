/* Which toolset and SDK an `init` takes. */
#pragma once
#include "toolchains/choose/survey.h"
#include "toolchains/find/msvc/discovery.h"

struct msvc_choice {
    const char *obstacle; /* why there is no choice; then nothing else is set */
    const char *target;
    const struct msvc_toolset *toolset;
    const struct msvc_sdk *sdk;
    const char *reason; /* why this toolset */
};

/* Ends the run if what the user named is not there. For Microsoft's compiler, only toolsets with cl count. */
struct msvc_choice msvc_choose(struct survey *survey);

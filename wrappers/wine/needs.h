/* What a user's program needs of Wine, as far as its file and those of its DLLs show. In doubt it needs everything. */
#pragma once
#include "support/base/strings.h"

struct wine_needs {
    bool services;
    bool debug_runtime;   /* it has Microsoft's debug C runtime, which reports in dialogs */
    struct strings files; /* the program and its own DLLs */
};

/* `folders` are searched for its DLLs, after its own. */
struct wine_needs wine_needs_of(const char *program, struct strings folders);

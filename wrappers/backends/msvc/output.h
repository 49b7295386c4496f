/* Tidies what Microsoft's tools print and return, so that it is what the caller's own arguments would give. */
#pragma once
#include "wrappers/backends/msvc/notes.h"
#include "wrappers/backends/msvc/paths.h"

struct msvc_output {
    const struct invocation *invocation;
    struct msvc_notes *notes; /* NULL if the caller wants no headers */
    struct msvc_paths paths;
    struct strings added; /* the wrapper's own flags */
    bool stdout_is_data;

    /* What the output has shown so far. */
    const char *unreachable_header;
    unsigned lines_to_hide;
    bool has_error, has_fatal_error;
};

/* A step's `filter` and `after`, for a context that is a struct msvc_output. */
const char *msvc_output_filter(void *context, enum os_stream stream, const char *line);
int msvc_output_finish(void *context, int status);

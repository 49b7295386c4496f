/* Tidies what Microsoft's tools print: takes the include notes out, and on Linux gives paths their Linux form. */
#pragma once
#include "wrappers/backends/msvc/paths.h"
#include "wrappers/run/includes.h"

struct msvc_output {
    const struct invocation *invocation;
    struct includes *includes; /* gets the notes' files, and is delivered after a success; NULL if none are wanted */
    struct msvc_paths paths;   /* may be empty */

    /* What the output has shown so far. */
    struct string_set seen;
    const char *misread_note;
    const char *unreachable_header;
    unsigned lines_to_hide;
    bool fatal;
};

/* A step's `filter` and `after`, for a context that is a struct msvc_output. */
const char *msvc_output_filter(void *context, enum os_stream stream, const char *line);
int msvc_output_finish(void *context, int status);

/* `line` with each path on drive Z as Linux writes it. */
const char *msvc_output_without_wine(const char *line);

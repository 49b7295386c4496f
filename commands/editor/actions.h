/* The compile actions of a Bazel build, as `bazel aquery --output=jsonproto` lists them. The list of a large project is
 * gigabytes, so it is read one action at a time. */
#pragma once
#include "support/base/strings.h"

#include <stdio.h>

struct compile_action {
    struct strings argv; /* at least the program and the source */
    const char *source;  /* one of `argv` */
};

/* It starts as {.file = file}, and keeps nothing in the arena. */
struct action_reader {
    FILE *file;
    unsigned depth;
};

/* Returns false after the last action. One that compiles no C, C++ or CUDA has no `source`. A file that is no such list
 * ends the run. */
bool actions_next(struct action_reader *reader, struct compile_action *action);

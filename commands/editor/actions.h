/* The compile actions of a Bazel build, as `bazel aquery --output=jsonproto` lists them. */
#pragma once
#include "support/base/strings.h"

enum { ACTIONS_SIZE_LIMIT = 2000 * 1024 * 1024 };

struct compile_action {
    struct strings argv; /* at least the program and the source */
    const char *source;  /* one of `argv` */
};

struct compile_actions {
    LIST_OF(struct compile_action);
};

/* Leaves out other actions, and those that compile no C, C++ or CUDA. Returns false if `text` is no such list. */
bool actions_parse(const char *text, struct compile_actions *actions);

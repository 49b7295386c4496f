/* nvcc's own dialect. */
#pragma once
#include "wrappers/options/invocation.h"

/* Each option has two rows: its long spelling, then its short one. */
extern const struct option_table nvcc_options;

/* Reads the argument that `words` start with. Its `option` is always the long row, so one spelling finds it. Its value
 * is NULL if that is missing. */
struct argument nvcc_read_argument(struct strings words);

/* Reads words in nvcc's dialect alone. An option that lacks its value counts as unknown. */
struct arguments nvcc_arguments(struct strings words);

/* The last argument with this long spelling, or NULL. */
const struct argument *nvcc_find(const struct invocation *command, const char *spelling);

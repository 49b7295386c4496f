/* Gets text through nvcc unharmed. nvcc splits many values at commas, and then pastes the pieces into a command for
 * /bin/sh or, with `windows`, into a response file for cl. */
#pragma once
#include "wrappers/run/plan.h"

/* The value of a -D that gives the preprocessor exactly `definition`. */
const char *nvcc_quote_definition(bool windows, const char *definition);

/* The value of -Xcompiler, -Xptxas and their like that gives that tool exactly the one argument `word`. */
const char *nvcc_quote_tool_argument(bool windows, const char *word);

/* Whether nvcc can take `path` as a value of its own options. No escape protects the others. */
bool nvcc_can_take_path(bool windows, const char *path);
/* Such a path, as the value of an option that takes a list: -I, -include. */
const char *nvcc_quote_path(const char *path);
/* The items of such a list. */
struct strings nvcc_split_list(const char *value);
/* The items of a list that has escapes, as the value of -D does; and the arguments in a value of -Xcompiler. */
struct strings nvcc_split_values(const char *value);
struct strings nvcc_split_tool_arguments(const char *value);

/* The arguments in the text of an --options-file. */
struct strings nvcc_split_options_file(bool windows, const char *text);

/* Moves most of a command line for nvcc.exe into options files in `directory`, which it knows as `seen_as`. On Linux
 * that would not help: there the shell's limit, and gcc's, come first. */
struct strings nvcc_shorten(struct plan *plan, struct arguments command, const char *directory, const char *seen_as);

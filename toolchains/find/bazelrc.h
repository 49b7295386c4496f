/* Bazel's options files, read as Bazel reads them. */
#pragma once
#include "support/base/strings.h"

struct bazelrc_line {
    const char *command; /* "build", "startup", "import" */
    const char *config;  /* "cuda" for build:cuda; otherwise NULL */
    struct strings arguments;
    const char *place; /* "FILE:LINE" */
    const char *root;  /* the file that Bazel read by itself, and that led here */
};

struct bazelrc {
    LIST_OF(struct bazelrc_line);
};

/* The lines of one file, with its imports left as lines. `path` is for the places. */
struct bazelrc bazelrc_parse(const char *text, const char *path);

/* The files that apply in a workspace (which may be NULL), in order and with their imports: at most 64 of 1 MiB.
 * The file `except`, which may be NULL too, is left out with all that it imports. */
struct bazelrc bazelrc_read(const char *workspace, const char *except);

struct bazelrc_setting {
    const char *value;
    const char *config;              /* the outermost config that brought it in, or NULL */
    const struct bazelrc_line *line; /* NULL for the command line */
};

struct bazelrc_settings {
    LIST_OF(struct bazelrc_setting);
};

/* Each value that `command ARGUMENTS` gives an option, in order: the last wins. A config expands where it is named.
 * `option` ends with "=" if it takes a value, as in "--crosstool_top="; a switch has the value "". */
struct bazelrc_settings bazelrc_values(const struct bazelrc *bazelrc, const char *command, struct strings arguments,
                                       const char *option);

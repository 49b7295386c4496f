/* Unified diffs, as diff -u, git, and Subversion write them. Line endings and trailing blanks do not count in a match.
 */
#pragma once
#include "support/base/file.h"

enum { PATCH_LIMIT = 16 * MEBIBYTE, PATCH_MOST_FUZZ = 2 };

struct patch_hunk {
    size_t old_start, new_start; /* the index of its first line */
    struct strings lines;        /* each starts with ' ', '-' or '+' */
    bool drops_last_newline;
    size_t line; /* of its header in the patch */
};

struct patch_file {
    const char *old_name, *new_name; /* with forward slashes; one may be NULL */
    bool creates, deletes;
    LIST_OF(struct patch_hunk); /* none for an empty file */
};

struct patch {
    LIST_OF(struct patch_file);
    const char *omission; /* NULL, or a message about the first change that it mentions but does not hold */
};

/* `path` is for messages. A text that is malformed or changes no file ends the run. */
struct patch patch_parse(const char *text, const char *path);

struct patch_result {
    const char *text;                /* NULL if it does not apply */
    const struct patch_hunk *failed; /* then, the first hunk that has no place; NULL if there are no hunks */
    bool already_applied;            /* the text had these changes, and is as it was */
    unsigned fuzz;                   /* the most lines of context that a hunk had to ignore at either end */
};

/* Like patch(1), it finds a hunk that has moved. New lines get the line ending of `text`. */
struct patch_result patch_apply(const struct patch_file *file, const char *text);

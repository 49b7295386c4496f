/* The files of bazel/templates, embedded in the program. */
#pragma once
#include "wrappers/base/strings.h"

struct template_file {
    const char *name; /* relative to bazel/templates */
    const char *text;
};

/* Ends with a zeroed row. */
extern const struct template_file template_files[];

/* The template with each {{name}} replaced. `values` alternates names and values; a value is never expanded again,
 * and the caller quotes it for the file's language. */
const char *template_fill(const char *name, struct strings values);

/* `text` as a Starlark string. */
const char *template_starlark_string(const char *text);
const char *template_starlark_list(struct strings texts);

/* The files of each folder named templates, embedded in the program. */
#pragma once
#include "support/base/strings.h"
#include "support/formats/json_reader.h"

struct template_file {
    const char *name; /* relative to that folder */
    const char *text;
};

/* Ends with a zeroed row. */
extern const struct template_file template_files[];

const char *template_text(const char *name);
/* The template with each {{name}} replaced. `values` alternates names and values; a value is never expanded again,
 * and the caller quotes it for the file's language. */
const char *template_fill(const char *name, struct strings values);

/* The value of the one assignment in a Starlark file, so that Bazel and vcwrap can share a table. It is written as
 * JSON would be, but for lines of comment and commas at the ends of lists. */
const struct json *template_literal(const char *starlark);

/* `text` as a Starlark string. */
const char *template_starlark_string(const char *text);
const char *template_starlark_list(struct strings texts);

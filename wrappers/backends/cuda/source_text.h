/* What a source says without its comments, which files it may include under any condition, and what names it. */
#pragma once
#include "wrappers/options/invocation.h"

enum { SOURCE_LIMIT = 64 * 1024 * 1024 };

/* Each comment becomes a space, and lines lose the space at their ends. No code moves to another line. */
const char *source_without_comments(const char *text);

/* Of the file's code alone. A file that is no text is hashed whole, and one that cannot be read gives "". */
const char *source_hash(const char *path);

struct source_macros {
    struct strings included;       /* by #include MACRO */
    struct string_set not_literal; /* those that are anything but a name in quotes */
};

/* The files that #include lines name in such a text, and those that a macro could name for one. */
struct strings source_named_files(const char *code, struct source_macros *macros);
/* Whether those texts may include a file that none of them names. */
bool source_assembles_names(const struct source_macros *macros);

/* What names a file in every checkout. */
const char *source_portable_name(const char *path);

/* A hash for the names of a compile's anonymous namespaces and of its device module. It differs between the objects of
 * one program, and is the same from any directory and after any edit of a comment. `output` may be NULL. */
const char *source_seed(const struct invocation *invocation, const char *output);

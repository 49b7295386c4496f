/* A resource script and the files that it includes, read in the code pages that rc would read them in. */
#pragma once
#include "wrappers/options/invocation.h"

#define UTF8_PAGE "65001"
#define WESTERN_PAGE "1252"

struct resource_file {
    const char *path;
    const char *text; /* as it was saved, but for UTF-16 */
    const char *utf8; /* with its strings in UTF-8 */
    bool is_wide;
};

struct resource_text {
    LIST_OF(struct resource_file);
    struct strings folders;
    const char *code_page;   /* at the end */
    bool has_western;        /* some string has letters of code page 1252 */
    bool has_unicode;        /* some has them in UTF-8 or UTF-16 */
    const char *other_place; /* the first with those of another code page, as "a.rc(3), in code page 932"; or NULL */
};

/* `folders` are where included files are sought. A string that is not the UTF-8 that it should be ends the run, since
 * rc would put other letters in its place without a word. */
struct resource_text resource_text_read(const char *script, struct strings folders, const char *code_page);

/* A file that `beside` names, or NULL. */
const char *resource_text_find(const struct resource_text *text, const char *beside, const char *name);

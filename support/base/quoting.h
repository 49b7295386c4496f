/* Argument lists as text, in each quoting that vcwrap's neighbours speak. */
#pragma once
#include "support/base/strings.h"

enum quoting {
    QUOTING_COMMAND_LINE, /* Microsoft's C runtime. */
    QUOTING_WINDOWS,      /* The response files of cl and clang-cl: nearly so; a line break ends an argument. */
    QUOTING_GNU,          /* gcc and clang: a backslash escapes anything, inside quotes too. */
    QUOTING_SHELL,        /* POSIX shell: nothing is special inside single quotes. */
    QUOTING_BAZEL,        /* Shell-quoted or with GCC's escapes: Bazel's compile parameters. Other backslashes stay. */
    QUOTING_LINES,        /* One literal argument a line. */
    QUOTING_LINKER,       /* The response files of link and lib: quotes only group, and nothing is an escape. */
};

struct strings quoting_split(enum quoting quoting, const char *text);

/* `argument` as one word; unchanged where that is safe. */
const char *quoting_quote(enum quoting quoting, const char *argument);

char *quoting_join(enum quoting quoting, struct strings arguments, const char *separator);

/* A command as this host's users would type it. */
char *quoting_display(struct strings arguments);

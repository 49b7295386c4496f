/* The warnings that cl and the GNU family both have. */
#pragma once
#include "support/base/strings.h"

/* Above /W4: only /Wall, or the warning's own number, turns it on. */
enum { WARNING_ON_REQUEST = 5 };

struct warning {
    const char *numbers; /* cl's, space-separated */
    const char *name;    /* after -W */
    unsigned level;      /* the /W from which clang gets it */
};

/* Ends with a zeroed row. */
extern const struct warning warnings[];

/* NULL if the other family has no such warning. */
const struct warning *warning_numbered(const char *number);
const struct warning *warning_named(const char *name);

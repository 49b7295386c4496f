/* Inside diff/ only: a comparison in progress. */
#pragma once
#include "commands/diff/allowance.h"
#include "commands/diff/compare.h"
#include "support/base/strings.h"

/* Differences in memory that is set aside beforehand, so that they outlive the parts in which they were found. What no
 * longer fits is dropped. */
struct findings {
    struct differences list;
    char *text;
    size_t room;
};

struct findings findings_new(size_t most);

struct comparison {
    struct findings found;
    struct string_set told;
    size_t tellings;  /* repeats included */
    size_t explained; /* those of them that can move or resize other things */
    struct allowance allowance;
};

struct comparison comparison_new(struct allowance allowance);

/* One container, or the file itself. */
struct level {
    struct comparison *comparison;
    const char *place;
    unsigned depth;
    struct findings derived; /* held back, in case nothing else is found at this level */
};

void level_tell(struct comparison *comparison, struct difference difference);
/* Tells it, or holds it back if it is `derived`. */
void level_note(struct level *level, bool derived, struct difference difference);
/* The place of `name` inside `place`. */
const char *level_place(const char *place, const char *name);

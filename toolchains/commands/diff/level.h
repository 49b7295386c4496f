/* Inside diff/ only: a comparison in progress. */
#pragma once
#include "toolchains/commands/diff/compare.h"
#include "wrappers/base/strings.h"

struct comparison {
    struct differences found;
    struct string_set told;
    size_t tellings;  /* repeats included */
    size_t explained; /* those of them that can move or resize other things */
    uint64_t *budget;
};

/* One container, or the file itself. */
struct level {
    struct comparison *comparison;
    const char *place;
    unsigned depth;
    struct differences derived; /* held back, in case nothing else is found at this level */
};

void level_tell(struct comparison *comparison, struct difference difference);
/* Tells it, or holds it back if it is `derived`. */
void level_note(struct level *level, bool derived, struct difference difference);
/* The place of `name` inside `place`. */
const char *level_place(const char *place, const char *name);

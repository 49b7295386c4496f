#include "toolchains/commands/diff/level.h"

#include "toolchains/commands/diff/traces.h"
#include "wrappers/base/text.h"

static const char *essence(enum cause cause, const char *value) {
    if (!value)
        return "";
    return cause == CAUSE_TEMPORARY_NAME ? traces_random_part(value) : value;
}

/* The same trace often shows in many places, of which the first will do. */
void level_tell(struct comparison *comparison, struct difference difference) {
    bool located = difference.cause > CAUSE_METADATA;
    const char *key = text_format("%d %s %s %s", difference.cause, located ? difference.place : "",
                                  essence(difference.cause, difference.a), essence(difference.cause, difference.b));
    if (comparison->found.count < COMPARE_MOST_DIFFERENCES && string_set_add(&comparison->told, key))
        LIST_ADD(&comparison->found, difference);
    comparison->tellings++;
    comparison->explained += difference.cause != CAUSE_TIMESTAMP && difference.cause != CAUSE_PDB_SIGNATURE &&
                             difference.cause != CAUSE_METADATA;
}

void level_note(struct level *level, bool derived, struct difference difference) {
    if (derived)
        LIST_ADD(&level->derived, difference);
    else
        level_tell(level->comparison, difference);
}

const char *level_place(const char *place, const char *name) {
    return *place ? text_format("%s > %s", place, name) : name;
}

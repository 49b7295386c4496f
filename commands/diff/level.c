#include "commands/diff/level.h"

#include "commands/diff/traces.h"
#include "support/base/text.h"

#include <string.h>

enum { LONGEST_TEXT = 2048, USUAL_ROOM = 1024, TOLD_SLOTS = 4096 };
_Static_assert(TOLD_SLOTS > 2 * COMPARE_MOST_DIFFERENCES, "the set must never grow");

struct findings findings_new(size_t most) {
    size_t room = most * USUAL_ROOM + 4 * (size_t)LONGEST_TEXT;
    return (struct findings){{arena_allocate(most * sizeof(struct difference)), 0, most}, arena_allocate(room), room};
}

struct comparison comparison_new(struct allowance allowance) {
    return (struct comparison){.found = findings_new(COMPARE_MOST_DIFFERENCES),
                               .told = {(const char **)arena_allocate(TOLD_SLOTS * sizeof(char *)), 0, TOLD_SLOTS},
                               .allowance = allowance};
}

static const char *keep_text(struct findings *findings, const char *text) {
    if (!text)
        return NULL;
    size_t size = strnlen(text, LONGEST_TEXT - 1);
    const char *copy = memcpy(findings->text, text, size);
    findings->text += size + 1;
    findings->room -= size + 1;
    return copy;
}

/* Leaves room for one more text. */
static bool keep(struct findings *findings, struct difference difference) {
    if (findings->list.count == findings->list.capacity || findings->room < 4 * (size_t)LONGEST_TEXT)
        return false;
    difference.place = keep_text(findings, difference.place);
    difference.a = keep_text(findings, difference.a);
    difference.b = keep_text(findings, difference.b);
    LIST_ADD(&findings->list, difference);
    return true;
}

static const char *essence(enum cause cause, const char *value) {
    if (!value || cause == CAUSE_SECTION) /* fields may cut a section into many pieces */
        return "";
    return cause == CAUSE_TEMPORARY_NAME ? traces_random_part(value) : value;
}

/* The same trace often shows in many places, of which the first will do. */
void level_tell(struct comparison *comparison, struct difference difference) {
    bool located = difference.cause > CAUSE_METADATA;
    const char *key = text_format("%d %s %s %s", difference.cause, located ? difference.place : "",
                                  essence(difference.cause, difference.a), essence(difference.cause, difference.b));
    if (!string_set_has(&comparison->told, key) && keep(&comparison->found, difference))
        string_set_add(&comparison->told, keep_text(&comparison->found, key));
    comparison->tellings++;
    comparison->explained += difference.cause != CAUSE_TIMESTAMP && difference.cause != CAUSE_PDB_SIGNATURE &&
                             difference.cause != CAUSE_METADATA;
}

void level_note(struct level *level, bool derived, struct difference difference) {
    if (derived)
        keep(&level->derived, difference);
    else
        level_tell(level->comparison, difference);
}

const char *level_place(const char *place, const char *name) {
    return *place ? text_format("%s > %s", place, name) : name;
}

#include "commands/diff/compare.h"

#include "commands/diff/leaves.h"
#include "commands/diff/traces.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DERIVED = 40 };

static bool (*const formats[])(struct parts *parts, struct bytes file) = {
    parts_of_ar, parts_of_pdb, parts_of_fatbin, parts_of_zip, parts_of_binary,
};

static void compare_contents(struct level *outer, struct part a, struct part b, const char *place);

static bool same_bytes(struct allowance *allowance, struct bytes a, struct bytes b) {
    return a.size == b.size && allowance_common_start(allowance, a, b) == a.size;
}

struct keyed {
    const char *key;
    size_t index;
};

static int by_key(const void *a, const void *b) {
    const struct keyed *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static struct keyed *sorted_keys(const struct parts *parts) {
    struct keyed *keys = arena_allocate(parts->count * sizeof *keys);
    for (size_t i = 0; i < parts->count; i++)
        keys[i] = (struct keyed){traces_steady_name(parts->items[i].name), i};
    qsort(keys, parts->count, sizeof *keys, by_key);
    return keys;
}

/* For each part of `a`, its namesake in `b` or NULL. Parts of one name pair up in order. */
static const struct part **find_partners(const struct parts *a, const struct parts *b, bool *taken) {
    const struct part **partners = (const struct part **)arena_allocate(a->count * sizeof(void *));
    struct keyed *first = sorted_keys(a), *second = sorted_keys(b);
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = strcmp(first[i].key, second[j].key);
        if (!order) {
            partners[first[i].index] = &b->items[second[j].index];
            taken[second[j].index] = true;
        }
        i += order <= 0;
        j += order >= 0;
    }
    return partners;
}

/* The fields of a member that is missing need no word of their own. */
static void note_lone_part(struct level *level, const struct part *part, bool in_a) {
    if (part->value && part->cause != CAUSE_SECTION)
        return;
    const char *size = text_format("%llu bytes", (unsigned long long)(part->unpack ? part->size : part->bytes.size));
    level_note(level, part->derived,
               (struct difference){part->cause, level_place(level->place, part->name), in_a ? size : NULL,
                                   in_a ? NULL : size});
}

static void compare_pair(struct level *level, const struct part *a, const struct part *b) {
    struct allowance *allowance = &level->comparison->allowance;
    bool same = same_bytes(allowance, a->bytes, b->bytes);
    if (same && text_equal(a->name, b->name))
        return;
    struct arena_mark mark = arena_mark();
    uint64_t budget = allowance->budget;
    const char *place = level_place(level->place, a->name);
    const struct part *telling = a->derived ? b : a; /* a time on one side and a hash on the other is a time */
    if (!a->value && !text_equal(a->name, b->name))
        leaves_compare_traces(level->comparison, bytes_of_text(a->name), bytes_of_text(b->name), level->place);
    if (!same && (!a->value || !b->value))
        compare_contents(level, *a, *b, place);
    else if (!same && (a->cause != CAUSE_PATH || !leaves_compare_traces(level->comparison, a->bytes, b->bytes, place)))
        level_note(level, telling->derived, (struct difference){telling->cause, place, a->value, b->value});
    allowance_refund(allowance, budget);
    arena_release(mark);
}

static void compare_parts(struct level *level, const struct parts *a, const struct parts *b) {
    bool *taken = arena_allocate(b->count + 1), ordered = true;
    const struct part **partners = find_partners(a, b, taken), *last = NULL;
    for (size_t i = 0; i < a->count; i++) {
        const struct part *part = &a->items[i], *partner = partners[i];
        if (!partner) {
            note_lone_part(level, part, true);
            continue;
        }
        compare_pair(level, part, partner);
        if (part->value || part->derived)
            continue;
        if (ordered && last && partner < last) {
            ordered = false;
            level_note(level, false,
                       (struct difference){CAUSE_ORDER, level->place,
                                           text_format("%s before %s", last->name, part->name),
                                           text_format("%s before %s", part->name, last->name)});
        }
        last = partner;
    }
    for (size_t i = 0; i < b->count; i++)
        if (!taken[i])
            note_lone_part(level, &b->items[i], false);
}

static void tell_derived(const struct level *level, bool checksums) {
    LIST_FOR_EACH(difference, level->derived.list)
        if ((difference->cause == CAUSE_CHECKSUM) == checksums)
            level_tell(level->comparison, *difference);
}

/* Returns whether both have one format, in which a difference was found. */
static bool compare_formats(const struct level *outer, struct bytes a, struct bytes b, const char *place) {
    struct comparison *comparison = outer->comparison;
    for (size_t i = 0; i < COUNT_OF(formats) && outer->depth < COMPARE_DEEPEST; i++) {
        struct parts first = {.allowance = &comparison->allowance}, second = first;
        if (!formats[i](&first, a) || !formats[i](&second, b))
            continue;
        struct level level = {
            .comparison = comparison, .place = place, .depth = outer->depth + 1, .derived = findings_new(MOST_DERIVED)};
        size_t explained = comparison->explained, told = comparison->tellings;
        compare_parts(&level, &first, &second);
        /* A time accounts for a new checksum, but not for a new layout. */
        if (comparison->explained == explained)
            tell_derived(&level, false);
        if (comparison->tellings == told)
            tell_derived(&level, true);
        return comparison->tellings > told;
    }
    return false;
}

static bool unpack(struct comparison *comparison, struct part *part) {
    return !part->unpack || (allowance_take(&comparison->allowance, part->size) && !fail_catch(part->unpack, part));
}

static void compare_contents(struct level *outer, struct part a, struct part b, const char *place) {
    struct difference identities = {a.cause, place, a.unpack ? a.bytes.data : NULL, b.unpack ? b.bytes.data : NULL};
    if (!unpack(outer->comparison, &a) || !unpack(outer->comparison, &b))
        level_note(outer, a.derived, identities);
    else if (a.derived || !compare_formats(outer, a.bytes, b.bytes, place))
        leaves_compare(outer, a, b, place);
}

static struct differences compare(struct bytes a, struct bytes b, struct allowance allowance) {
    if (same_bytes(&allowance, a, b))
        return (struct differences){0};
    struct comparison comparison = comparison_new(allowance);
    compare_contents(&(struct level){.comparison = &comparison}, (struct part){.cause = CAUSE_BYTES, .bytes = a},
                     (struct part){.cause = CAUSE_BYTES, .bytes = b}, "");
    return comparison.found.list;
}

struct differences compare_files(struct bytes a, struct bytes b, uint64_t budget) {
    return compare(a, b, (struct allowance){.budget = budget});
}

struct differences compare_mapped_files(struct bytes a, struct bytes b) {
    return compare(a, b, (struct allowance){.budget = COMPARE_BUDGET, .mapped = {a, b}});
}

#include "commands/diff/compare.h"

#include "commands/diff/allowance.h"
#include "commands/diff/parts.h"
#include "commands/diff/traces.h"
#include "support/base/strings.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

/* Differences in memory that is set aside beforehand, so that they outlive the parts in which they were found. What no
 * longer fits is dropped. */
struct findings {
    struct differences list;
    char *text;
    size_t room;
};

struct comparison {
    struct findings found;
    struct string_set told;
    size_t tellings;  /* repeats included */
    size_t explained; /* those of them that can move or resize other things */
    struct allowance allowance;
};

/* One container, or the file itself. */
struct level {
    struct comparison *comparison;
    const char *place;
    unsigned depth;
    struct findings derived; /* held back, in case nothing else is found at this level */
};

enum { LONGEST_TEXT = 2048, USUAL_ROOM = 1024, TOLD_SLOTS = 4096 };
_Static_assert(TOLD_SLOTS > 2 * COMPARE_MOST_DIFFERENCES, "the set must never grow");

static struct findings findings_new(size_t most) {
    size_t room = most * USUAL_ROOM + 4 * (size_t)LONGEST_TEXT;
    return (struct findings){{arena_allocate(most * sizeof(struct difference)), 0, most}, arena_allocate(room), room};
}

static struct comparison comparison_new(struct allowance allowance) {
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
static void level_tell(struct comparison *comparison, struct difference difference) {
    bool located = difference.cause > CAUSE_METADATA;
    const char *key = text_format("%d %s %s %s", difference.cause, located ? difference.place : "",
                                  essence(difference.cause, difference.a), essence(difference.cause, difference.b));
    if (!string_set_has(&comparison->told, key) && keep(&comparison->found, difference))
        string_set_add(&comparison->told, keep_text(&comparison->found, key));
    comparison->tellings++;
    comparison->explained += difference.cause != CAUSE_TIMESTAMP && difference.cause != CAUSE_PDB_SIGNATURE &&
                             difference.cause != CAUSE_METADATA;
}

/* Tells it, or holds it back if it is `derived`. */
static void level_note(struct level *level, bool derived, struct difference difference) {
    if (derived)
        keep(&level->derived, difference);
    else
        level_tell(level->comparison, difference);
}

/* The place of `name` inside `place`. */
static const char *level_place(const char *place, const char *name) {
    return *place ? text_format("%s > %s", place, name) : name;
}

enum { SEARCH_MARGIN = 4096, LONGEST_SEARCH = 256 << 20, LONGEST_LINE_SHOWN = 160 };
enum { LONGEST_PASSAGE = 4 << 20, MOST_PASSAGE_LINES = 50000 };

/* Cuts away what both share, but for a margin in which a trace may start or end. */
static void narrow(struct allowance *allowance, struct bytes *a, struct bytes *b) {
    size_t start = allowance_common_start(allowance, *a, *b);
    size_t end = allowance_common_end(allowance, bytes_slice(*a, start, a->size - start),
                                      bytes_slice(*b, start, b->size - start));
    start = start > SEARCH_MARGIN ? start - SEARCH_MARGIN : 0;
    end = end > SEARCH_MARGIN ? end - SEARCH_MARGIN : 0;
    *a = bytes_slice(*a, start, a->size - start - end);
    *b = bytes_slice(*b, start, b->size - start - end);
}

/* Tells the traces that differ. Returns whether they are the whole difference. */
static bool leaves_compare_traces(struct comparison *comparison, struct bytes a, struct bytes b, const char *place) {
    narrow(&comparison->allowance, &a, &b);
    if (a.size > LONGEST_SEARCH || b.size > LONGEST_SEARCH)
        return false;
    struct traces first = traces_find(a, &comparison->allowance), second = traces_find(b, &comparison->allowance);
    bool told = false, whole = first.rest == second.rest;
    for (int cause = 0; cause < TRACE_CAUSES; cause++) {
        struct difference difference = {(enum cause)cause, place, traces_only_in(&first, &second, (enum cause)cause),
                                        traces_only_in(&second, &first, (enum cause)cause)};
        if (difference.a && difference.b) {
            level_tell(comparison, difference);
            told = true;
        }
        whole &= !difference.a == !difference.b;
    }
    comparison->explained += told; /* even a time does, through the names and checksums of constants */
    return told && whole;
}

static bool is_text(struct bytes bytes) {
    for (size_t i = 0; i < bytes.size && i < LONGEST_PASSAGE; i++)
        if ((unsigned char)bytes.data[i] < ' ' && (!bytes.data[i] || !strchr("\t\n\v\f\r\033", bytes.data[i])))
            return false;
    return true;
}

static const char *shown_line(struct strings lines, size_t index, size_t column) {
    if (index >= lines.count)
        return NULL;
    size_t start = column > LONGEST_LINE_SHOWN / 2 ? column - LONGEST_LINE_SHOWN / 2 : 0;
    const char *line = lines.items[index] + start;
    return text_format("%s%.*s%s", start ? "..." : "", LONGEST_LINE_SHOWN, line,
                       strlen(line) > LONGEST_LINE_SHOWN ? "..." : "");
}

static bool differ_only_in_traces(const char *a, const char *b) {
    struct arena_mark mark = arena_mark();
    struct traces first = traces_find(bytes_of_text(a), NULL), second = traces_find(bytes_of_text(b), NULL);
    arena_release(mark);
    return first.rest == second.rest && first.seen.count == second.seen.count;
}

static const char *sorted_text(struct strings lines) {
    lines = strings_from(lines.items, lines.count);
    strings_sort(&lines);
    return strings_join(lines, "\n");
}

static const char *line_endings(struct bytes text) {
    return text_format("%s%s", memchr(text.data, '\r', text.size) ? "CRLF" : "LF",
                       text.size && text.data[text.size - 1] == '\n' ? "" : ", none at the end");
}

/* The stretch of two texts that is compared line by line. It starts with the first line that differs. */
struct passage {
    struct bytes a, b;
    size_t lines_before;
};

static struct bytes passage_from(struct bytes text, size_t start) {
    size_t end = start;
    for (size_t lines = 0; end < text.size && end - start < LONGEST_PASSAGE && lines < MOST_PASSAGE_LINES; end++)
        lines += text.data[end] == '\n';
    return bytes_slice(text, start, end - start);
}

static struct passage find_passage(struct allowance *allowance, struct bytes a, struct bytes b) {
    size_t common = allowance_common_start(allowance, a, b), start = 0, lines = 0;
    for (size_t at = 0; at < common; at++) {
        if (a.data[at] == '\n') {
            start = at + 1;
            lines++;
        }
        if (at % SEARCH_MARGIN == 0)
            allowance_touch(allowance, SEARCH_MARGIN);
    }
    start = common - start > LONGEST_PASSAGE / 2 ? common - SEARCH_MARGIN : start;
    return (struct passage){passage_from(a, start), passage_from(b, start), lines};
}

static void compare_text(struct level *level, struct part a, struct part b, struct passage passage, const char *place) {
    struct strings first = text_lines(text_copy(passage.a.data, passage.a.size));
    struct strings second = text_lines(text_copy(passage.b.data, passage.b.size));
    size_t common = first.count < second.count ? first.count : second.count, index = 0;
    while (index < common && text_equal(first.items[index], second.items[index]))
        index++;
    if (index == first.count && index == second.count) {
        level_note(level, a.derived,
                   (struct difference){CAUSE_LINE_ENDINGS, place, line_endings(passage.a), line_endings(passage.b)});
        return;
    }
    bool reordered = text_equal(sorted_text(first), sorted_text(second));
    if (!reordered && leaves_compare_traces(level->comparison, a.bytes, b.bytes, place))
        return;
    size_t untraced = index;
    while (!reordered && untraced < common &&
           (text_equal(first.items[untraced], second.items[untraced]) ||
            differ_only_in_traces(first.items[untraced], second.items[untraced])))
        untraced++;
    index = untraced < first.count || untraced < second.count ? untraced : index;
    size_t column = index < common ? allowance_common_start(NULL, bytes_of_text(first.items[index]),
                                                            bytes_of_text(second.items[index]))
                                   : 0;
    level_note(level, a.derived,
               (struct difference){reordered ? CAUSE_ORDER : CAUSE_TEXT,
                                   level_place(place, text_format("line %zu", passage.lines_before + index + 1)),
                                   shown_line(first, index, column), shown_line(second, index, column)});
}

static const char *shown_bytes(struct bytes bytes, size_t at) {
    enum { SHOWN = 8 };
    struct bytes sample = bytes_slice(bytes, at, bytes.size - at < SHOWN ? bytes.size - at : SHOWN);
    return text_format("%zu bytes, %s at %zu", bytes.size, sample.size ? parts_hexadecimal(sample) : "ending", at);
}

/* The bytes must differ. */
static void leaves_compare(struct level *level, struct part a, struct part b, const char *place) {
    struct allowance *allowance = &level->comparison->allowance;
    if (is_text(a.bytes) && is_text(b.bytes)) {
        struct passage passage = find_passage(allowance, a.bytes, b.bytes);
        bool has_lines = passage.lines_before || memchr(passage.a.data, '\n', passage.a.size);
        if (is_text(passage.a) && is_text(passage.b) && (a.cause != CAUSE_SECTION || has_lines)) {
            compare_text(level, a, b, passage, place);
            return;
        }
    }
    if (leaves_compare_traces(level->comparison, a.bytes, b.bytes, place))
        return;
    size_t at = allowance_common_start(allowance, a.bytes, b.bytes);
    level_note(level, a.derived,
               (struct difference){a.cause, place, shown_bytes(a.bytes, at), shown_bytes(b.bytes, at)});
}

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

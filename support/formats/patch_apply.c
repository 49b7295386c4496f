#include "support/base/text.h"
#include "support/formats/patch.h"

#include <stdint.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NOWHERE SIZE_MAX

struct target {
    struct strings lines; /* with their endings */
    struct strings keys;  /* what a match compares */
    const char *newline;
};

/* One side of a hunk. */
struct pattern {
    struct strings keys;
    size_t leading, trailing; /* its lines of context at each end */
};

static const char *without_mark(const char *text) {
    return text_after(text, BYTE_ORDER_MARK) ? text_after(text, BYTE_ORDER_MARK) : text;
}

static const char *key_of(const char *line) {
    line = without_mark(line);
    size_t size = strlen(line);
    while (size && strchr(" \t\r\n", line[size - 1]))
        size--;
    return text_copy(line, size);
}

static struct target target_of(const char *text) {
    struct target target = {0};
    for (size_t size; *text; text += size) {
        size = strcspn(text, "\n");
        size += text[size] == '\n';
        strings_add(&target.lines, text_copy(text, size));
        strings_add(&target.keys, key_of(target.lines.items[target.lines.count - 1]));
    }
    target.newline = target.lines.count && text_ends(target.lines.items[0], "\r\n") ? "\r\n" : "\n";
    return target;
}

/* `side` is '-' for the lines before the change, and '+' for those after it. */
static struct pattern pattern_of(const struct patch_hunk *hunk, char side) {
    struct pattern pattern = {0};
    bool changed = false;
    LIST_FOR_EACH(line, hunk->lines) {
        bool is_context = **line == ' ';
        if (is_context || **line == side)
            strings_add(&pattern.keys, key_of(*line + 1));
        changed |= !is_context;
        pattern.leading += !changed;
        pattern.trailing = is_context && changed ? pattern.trailing + 1 : 0;
    }
    return pattern;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool matches_at(const struct target *target, const struct pattern *pattern, size_t at, unsigned fuzz) {
    size_t first = smaller(fuzz, pattern->leading), end = pattern->keys.count - smaller(fuzz, pattern->trailing);
    if (at + end > target->keys.count || (fuzz && first >= end))
        return false;
    /* diff cuts the context short only at the file's ends. */
    if (!fuzz && ((pattern->trailing < pattern->leading && at + end != target->keys.count) ||
                  (pattern->leading < pattern->trailing && at)))
        return false;
    for (size_t i = first; i < end; i++)
        if (strcmp(pattern->keys.items[i], target->keys.items[at + i]) != 0)
            return false;
    return true;
}

/* The match nearest to `expected` whose changes come after the line `done`. */
static size_t locate(const struct target *target, const struct pattern *pattern, size_t expected, size_t done,
                     unsigned fuzz) {
    size_t count = target->keys.count, least = done - smaller(done, pattern->leading);
    if (!pattern->keys.count)
        return expected >= done && expected <= count ? expected : NOWHERE;
    expected = smaller(expected < least ? least : expected, count);
    for (size_t distance = 0; distance <= count; distance++) {
        if (matches_at(target, pattern, expected + distance, fuzz))
            return expected + distance;
        if (expected >= least + distance && matches_at(target, pattern, expected - distance, fuzz))
            return expected - distance;
    }
    return NOWHERE;
}

static void add_line(struct buffer *text, const char *line, const char *newline) {
    if (text->size && text->data[text->size - 1] != '\n')
        buffer_add_text(text, newline);
    buffer_add_text(text, line);
}

static void copy_until(struct buffer *text, const struct target *target, size_t *done, size_t end) {
    for (; *done < end && *done < target->lines.count; ++*done)
        add_line(text, target->lines.items[*done], target->newline);
}

/* Context stays as the file has it. */
static void carry_out(struct buffer *text, const struct target *target, const struct patch_hunk *hunk, size_t at,
                      size_t *done) {
    LIST_FOR_EACH(line, hunk->lines) {
        if (**line == ' ') {
            at++;
            continue;
        }
        copy_until(text, target, done, at);
        bool is_bare = hunk->drops_last_newline && line + 1 == line_end;
        if (**line == '-')
            *done = ++at;
        else
            add_line(text, text_concat(without_mark(*line + 1), is_bare ? "" : target->newline), target->newline);
    }
}

static size_t distance_between(size_t a, size_t b) {
    return a < b ? b - a : a - b;
}

/* As with -U0. Little but its line number then says where the hunk belongs. */
static bool lacks_context(const struct pattern *pattern) {
    return !pattern->leading && !pattern->trailing;
}

/* Where the old lines of a hunk are. */
static size_t place(const struct target *target, const struct patch_hunk *hunk, size_t expected, size_t done,
                    unsigned fuzz) {
    struct pattern before = pattern_of(hunk, '-'), after = pattern_of(hunk, '+');
    size_t at = locate(target, &before, expected, done, fuzz);
    bool adds_again = !before.keys.count && at != NOWHERE && matches_at(target, &after, at, 0);
    bool may_remove_a_twin = !after.keys.count && at != expected;
    return adds_again || may_remove_a_twin ? NOWHERE : at;
}

/* `moved` gets by how many lines the hunks were off in all. */
static struct patch_result apply(const struct patch_file *file, const struct target *target, unsigned most_fuzz,
                                 size_t *moved) {
    struct patch_result result = {0};
    struct buffer text = {0};
    size_t done = 0;
    long long offset = 0;
    LIST_FOR_EACH(hunk, *file) {
        long long expected = (long long)hunk->old_start + offset;
        size_t at = NOWHERE;
        for (unsigned fuzz = 0; at == NOWHERE; fuzz++) {
            if (fuzz > most_fuzz)
                return (struct patch_result){.failed = hunk};
            at = place(target, hunk, expected < 0 ? 0 : (size_t)expected, done, fuzz);
            result.fuzz = fuzz > result.fuzz ? fuzz : result.fuzz;
        }
        offset = (long long)at - (long long)hunk->old_start;
        *moved += distance_between(at, hunk->old_start);
        carry_out(&text, target, hunk, at, &done);
    }
    copy_until(&text, target, &done, target->lines.count);
    result.text = buffer_text(&text);
    return result;
}

/* By how many lines the results of the hunks are off in all; NOWHERE unless the text has each. */
static size_t find_results(const struct patch_file *file, const struct target *target) {
    size_t moved = 0;
    bool has_new_lines = false, has_old_lines = false;
    LIST_FOR_EACH(hunk, *file) {
        struct pattern before = pattern_of(hunk, '-'), after = pattern_of(hunk, '+');
        size_t at = locate(target, &after, hunk->new_start, 0, 0);
        if (at == NOWHERE || (lacks_context(&after) && at != hunk->new_start))
            return NOWHERE;
        size_t old = after.keys.count ? NOWHERE : locate(target, &before, hunk->new_start, 0, 0);
        if (old == at)
            return NOWHERE;
        moved += distance_between(at, hunk->new_start);
        has_new_lines |= after.keys.count > 0;
        has_old_lines |= old != NOWHERE;
    }
    /* If lines were only removed and their like is elsewhere, they may as well have moved. */
    return has_new_lines || !has_old_lines ? moved : NOWHERE;
}

struct patch_result patch_apply(const struct patch_file *file, const char *text) {
    const char *body = without_mark(text);
    struct target target = target_of(body);
    /* A new file's only hunk has no context, and would fit at the start of any text. */
    bool is_taken = file->creates && *body;
    size_t moved = 0;
    struct patch_result result =
        is_taken ? (struct patch_result){.failed = file->items} : apply(file, &target, 0, &moved);
    /* Headers repeat themselves, so the old lines may be found again further off. */
    if (file->count && find_results(file, &target) < (result.text ? moved : NOWHERE))
        return (struct patch_result){.text = text, .already_applied = true};
    if (!result.text && !is_taken)
        result = apply(file, &target, PATCH_MOST_FUZZ, &moved);
    if (result.text && body != text)
        result.text = text_concat(BYTE_ORDER_MARK, result.text);
    result.already_applied = text_equal(result.text, text);
    return result;
}

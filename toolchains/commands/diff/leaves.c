#include "toolchains/commands/diff/leaves.h"

#include "toolchains/commands/diff/traces.h"
#include "wrappers/base/text.h"

#include <string.h>

enum { SEARCH_MARGIN = 4096, LONGEST_SEARCH = 256 << 20, LONGEST_LINE_SHOWN = 160, COPIES_OF_TEXT = 4 };

static size_t common_start(struct bytes a, struct bytes b) {
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

/* Cuts away what both share, but for a margin in which a trace may start or end. */
static void narrow(struct bytes *a, struct bytes *b) {
    size_t start = common_start(*a, *b), end = 0;
    while (start + end < a->size && start + end < b->size && a->data[a->size - end - 1] == b->data[b->size - end - 1])
        end++;
    start = start > SEARCH_MARGIN ? start - SEARCH_MARGIN : 0;
    end = end > SEARCH_MARGIN ? end - SEARCH_MARGIN : 0;
    *a = bytes_slice(*a, start, a->size - start - end);
    *b = bytes_slice(*b, start, b->size - start - end);
}

bool leaves_compare_traces(struct comparison *comparison, struct bytes a, struct bytes b, const char *place) {
    narrow(&a, &b);
    if (a.size > LONGEST_SEARCH || b.size > LONGEST_SEARCH)
        return false;
    struct traces first = traces_find(a), second = traces_find(b);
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
    for (size_t i = 0; i < bytes.size; i++)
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
    struct traces first = traces_find(bytes_of_text(a)), second = traces_find(bytes_of_text(b));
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

static void compare_text(struct level *level, struct part a, struct part b, const char *place) {
    struct strings first = text_lines(text_copy(a.bytes.data, a.bytes.size));
    struct strings second = text_lines(text_copy(b.bytes.data, b.bytes.size));
    size_t common = first.count < second.count ? first.count : second.count, index = 0;
    while (index < common && text_equal(first.items[index], second.items[index]))
        index++;
    if (index == first.count && index == second.count) {
        level_note(level, a.derived,
                   (struct difference){CAUSE_LINE_ENDINGS, place, line_endings(a.bytes), line_endings(b.bytes)});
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
    size_t column =
        index < common ? common_start(bytes_of_text(first.items[index]), bytes_of_text(second.items[index])) : 0;
    level_note(level, a.derived,
               (struct difference){reordered ? CAUSE_ORDER : CAUSE_TEXT,
                                   level_place(place, text_format("line %zu", index + 1)),
                                   shown_line(first, index, column), shown_line(second, index, column)});
}

static const char *shown_bytes(struct bytes bytes, size_t at) {
    enum { SHOWN = 8 };
    struct bytes sample = bytes_slice(bytes, at, bytes.size - at < SHOWN ? bytes.size - at : SHOWN);
    return text_format("%zu bytes, %s at %zu", bytes.size, sample.size ? parts_hexadecimal(sample) : "ending", at);
}

static struct difference plain_difference(enum cause cause, const char *place, struct bytes a, struct bytes b) {
    size_t at = common_start(a, b);
    return (struct difference){cause, place, shown_bytes(a, at), shown_bytes(b, at)};
}

void leaves_compare(struct level *level, struct part a, struct part b, const char *place) {
    if (is_text(a.bytes) && is_text(b.bytes) &&
        (a.cause != CAUSE_SECTION || memchr(a.bytes.data, '\n', a.bytes.size)) &&
        parts_may_unpack(level->comparison->budget, COPIES_OF_TEXT * (a.bytes.size + b.bytes.size)))
        compare_text(level, a, b, place);
    else if (!leaves_compare_traces(level->comparison, a.bytes, b.bytes, place))
        level_note(level, a.derived, plain_difference(a.cause, place, a.bytes, b.bytes));
}

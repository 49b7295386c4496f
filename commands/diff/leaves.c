#include "commands/diff/leaves.h"

#include "commands/diff/traces.h"
#include "support/base/text.h"

#include <string.h>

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

bool leaves_compare_traces(struct comparison *comparison, struct bytes a, struct bytes b, const char *place) {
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

void leaves_compare(struct level *level, struct part a, struct part b, const char *place) {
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

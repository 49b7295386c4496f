#include "support/base/text.h"

#include "support/base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_format_list(const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (size < 0)
        fail_out_of_memory();
    if ((size_t)size < sizeof small)
        return text_copy(small, (size_t)size);
    char *text = arena_allocate((size_t)size + 1);
    (void)vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_copy(const char *text, size_t size) {
    return arena_grow(text, size, size + 1);
}

char *text_concat(const char *first, const char *second) {
    size_t first_size = strlen(first), second_size = strlen(second);
    char *text = arena_grow(first, first_size, first_size + second_size + 1);
    memcpy(text + first_size, second, second_size + 1);
    return text;
}

/* Most texts differ at their start, which saves a call. */
bool text_equal(const char *a, const char *b) {
    return a && b ? *a == *b && (!*a || a[1] == b[1]) && strcmp(a, b) == 0 : a == b;
}

bool text_equal_any_case(const char *a, const char *b) {
    if (!a || !b)
        return a == b;
    const char *rest = text_after_any_case(a, b);
    return rest && !*rest;
}

const char *text_after(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (*text != *prefix)
            return NULL;
    return text;
}

const char *text_after_any_case(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (text_lower_char(*text) != text_lower_char(*prefix))
            return NULL;
    return text;
}

static const char *tail_as_long_as(const char *text, const char *suffix) {
    size_t size = strlen(text), suffix_size = strlen(suffix);
    return size >= suffix_size ? text + size - suffix_size : NULL;
}

bool text_ends(const char *text, const char *suffix) {
    return text_equal(tail_as_long_as(text, suffix), suffix);
}

bool text_ends_any_case(const char *text, const char *suffix) {
    return text_equal_any_case(tail_as_long_as(text, suffix), suffix);
}

bool text_among(const char *word, const char *words) {
    while (*word && *words) {
        const char *rest = text_after(words, word);
        if (rest && (*rest == ' ' || !*rest))
            return true;
        words = strchr(words, ' ');
        if (!words)
            break;
        words++;
    }
    return false;
}

static bool matches(const char *text, const char *pattern, const char *end) {
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (pattern < end && *pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*')
        pattern++;
    return pattern == end;
}

bool text_matches(const char *text, const char *pattern) {
    return matches(text, pattern, pattern + strlen(pattern));
}

bool text_matches_any(const char *text, const char *patterns) {
    for (const char *start = patterns, *end = start; *end; start = end + 1) {
        end = start + strcspn(start, " ");
        if (end > start && matches(text, start, end))
            return true;
    }
    return false;
}

bool text_to_number(const char *text, unsigned long long *number) {
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > 19 || text[digits])
        return false;
    *number = strtoull(text, NULL, 10);
    return true;
}

char *text_lower(const char *text) {
    char *lower = text_copy(text, strlen(text));
    for (char *c = lower; *c; c++)
        *c = text_lower_char(*c);
    return lower;
}

char *text_upper(const char *text) {
    char *upper = text_copy(text, strlen(text));
    for (char *c = upper; *c; c++)
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - ('a' - 'A') : *c);
    return upper;
}

char *text_trim(const char *text) {
    static const char space[] = " \t\r\n\f\v";
    text += strspn(text, space);
    size_t size = strlen(text);
    while (size && strchr(space, text[size - 1]))
        size--;
    return text_copy(text, size);
}

char *text_unquote(const char *text) {
    char *trimmed = text_trim(text);
    size_t size = strlen(trimmed);
    if (size < 2 || (*trimmed != '"' && *trimmed != '\'') || strchr(trimmed + 1, *trimmed) != trimmed + size - 1)
        return trimmed;
    trimmed[size - 1] = 0;
    return trimmed + 1;
}

char *text_replace(const char *text, const char *old, const char *replacement) {
    struct buffer result = {0};
    for (const char *found; *old && (found = strstr(text, old)); text = found + strlen(old)) {
        buffer_add(&result, text, (size_t)(found - text));
        buffer_add_text(&result, replacement);
    }
    buffer_add_text(&result, text);
    return buffer_text(&result);
}

const char *text_escape(const char *text, const char *special) {
    struct buffer result = {0};
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_add_char(&result, '\\');
        buffer_add_char(&result, *text);
    }
    return buffer_text(&result);
}

const char *text_printable(const char *text) {
    char *copy = text_concat(text, "");
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7F)
            *c = ' ';
    return copy;
}

struct strings text_split(const char *text, const char *separators) {
    struct strings pieces = {0};
    while (text && *(text += strspn(text, separators))) {
        size_t size = strcspn(text, separators);
        strings_add(&pieces, text_copy(text, size));
        text += size;
    }
    return pieces;
}

char *text_next_line(struct line_reader *reader) {
    char *line = reader->rest;
    if (!*line)
        return NULL;
    if (!reader->line_end)
        reader->line_end = strchr(line, '\n') ? "\n" : "\r";
    char *end = line + strcspn(line, reader->line_end);
    reader->rest = *end ? end + 1 : end;
    if (end > line && end[-1] == '\r')
        end--;
    *end = 0;
    return line;
}

struct strings text_lines(const char *text) {
    struct strings lines = {0};
    struct line_reader reader = {.rest = text_concat(text ? text : "", ""), .line_end = "\n"};
    for (const char *line; (line = text_next_line(&reader));)
        strings_add(&lines, line);
    return lines;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b) {
    size_t size = strlen(b), *row = arena_allocate((size + 1) * sizeof *row);
    for (size_t j = 0; j <= size; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replaced = diagonal + (text_lower_char(*a) != text_lower_char(b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[size];
}

const char *text_nearest(const char *word, struct strings candidates) {
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    LIST_FOR_EACH(candidate, candidates) {
        size_t distance = edit_distance(word, *candidate);
        if (distance < least) {
            least = distance;
            nearest = *candidate;
        }
    }
    return nearest;
}

static unsigned long long next_version_part(const char **version) {
    unsigned long long part = 0;
    for (; **version >= '0' && **version <= '9'; ++*version)
        part = part * 10 + (unsigned)(**version - '0');
    *version = **version == '.' ? *version + 1 : "";
    return part;
}

int text_compare_versions(const char *a, const char *b) {
    while (*a || *b) {
        unsigned long long first = next_version_part(&a), second = next_version_part(&b);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

const char *text_version_start(const char *version, size_t parts) {
    size_t size = strcspn(version, ".");
    while (parts-- > 1 && version[size])
        size += 1 + strcspn(version + size + 1, ".");
    return text_copy(version, size);
}

bool text_is_of_release(const char *version, const char *release) {
    const char *rest = text_after(version, release);
    return rest && (!*rest || *rest == '.');
}

const char *text_find_release(const char *text) {
    for (const char *at = text; at && *(at += strcspn(at, "0123456789"));) {
        size_t major = strspn(at, "0123456789");
        size_t minor = at[major] == '.' ? strspn(at + major + 1, "0123456789") : 0;
        if (minor)
            return text_copy(at, major + 1 + minor);
        at += major;
    }
    return NULL;
}

/* NUL-terminated UTF-8 text. Results live in the arena. Letter case means ASCII's. */
#pragma once
#include "support/base/fail.h"
#include "support/base/strings.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

FORMAT_LIKE_PRINTF(1) char *text_format(const char *format, ...);
char *text_format_list(const char *format, va_list arguments);
char *text_copy(const char *text, size_t size);
char *text_concat(const char *first, const char *second);

/* NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
bool text_equal_any_case(const char *a, const char *b);

/* What follows `prefix` in `text`, or NULL if it does not start so. */
const char *text_after(const char *text, const char *prefix);
const char *text_after_any_case(const char *text, const char *prefix);

bool text_ends(const char *text, const char *suffix);
bool text_ends_any_case(const char *text, const char *suffix);

/* Whether `word` is one of the space-separated `words`. */
bool text_among(const char *word, const char *words);

/* Whether `text` matches `pattern`, in which `*` stands for any run of characters. */
bool text_matches(const char *text, const char *pattern);
/* Likewise for any of the space-separated `patterns`. */
bool text_matches_any(const char *text, const char *patterns);

/* Reads a decimal number that is the whole of `text`. */
bool text_to_number(const char *text, unsigned long long *number);

static inline char text_lower_char(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

char *text_lower(const char *text);
char *text_upper(const char *text);
char *text_trim(const char *text);
/* Trims, then removes one pair of matching quotes. */
char *text_unquote(const char *text);
char *text_replace(const char *text, const char *old, const char *replacement);

/* With a backslash before each of the `special` characters. */
const char *text_escape(const char *text, const char *special);
/* With a space for each control character, so that a name from any file cannot steer the terminal. */
const char *text_printable(const char *text);

/* The pieces between any of the `separators`, without the empty ones. NULL has none, and no lines. */
struct strings text_split(const char *text, const char *separators);
/* Every line, empty ones too, without its LF or CRLF. For other tools' files and output, where CR alone ends none. */
struct strings text_lines(const char *text);
/* For the files that users write for vcwrap: in a text that has no LF, CR alone ends a line. It starts as
 * {.rest = text} and works in place. After the last line, text_next_line() returns NULL. */
struct line_reader {
    char *rest;
    const char *line_end;
};
char *text_next_line(struct line_reader *reader);

/* The candidate that the fewest edits turn `word` into; NULL if there are no candidates. */
const char *text_nearest(const char *word, struct strings candidates);

/* Orders dotted versions by number: "14.9" < "14.10", and "7" equals "7.0". Stops at the first other character. */
int text_compare_versions(const char *a, const char *b);
/* The first `parts` numbers of a dotted version: two of "12.9.86" are "12.9". */
const char *text_version_start(const char *version, size_t parts);

/* Whether `version` is `release`, or starts with its numbers: "12.9.86" is of "12.9", and "12.90" is not. */
bool text_is_of_release(const char *version, const char *release);
/* The first "MAJOR.MINOR" in `text`, or NULL. */
const char *text_find_release(const char *text);

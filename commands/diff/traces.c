#include "commands/diff/traces.h"

#include "support/base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 1024, SHORTEST_WORD = 3, MOST_TRACES = 20000, TOUCH_STEP = 64 << 10 };

/* In a pattern, 9 is a digit, # a hexadecimal digit, % a letter or digit, and ~ a digit or a space. */
static const char *const time_patterns[] = {
    "%%% %%% ~9 99:99:99 9999", /* __TIMESTAMP__ */
    "%%% ~9 2099",              /* __DATE__ */
    "99:99:99",                 /* __TIME__ */
    "9999-99-99T99:99:99Z",     /* ISO 8601 */
    "9999-99-99T99:99:99",
    "9999-99-99",
    "Timestamp is ########", /* link's map file */
    "1999999999",            /* seconds since 1970, as in PTX's .file */
};

static const char *const temporary_patterns[] = {
    "tmpxft_########_########", /* nvcc's files */
    "_########_9_",             /* nvcc's module IDs, and its names for anonymous namespaces and statics */
    "_########_99_",
    "?A0x#####",                               /* anonymous namespaces of cl and clang-cl */
    "lambda_################################", /* cl's, before C++20 */
    "cc%%%%%%.o",                              /* gcc's files */
    "cc%%%%%%.s",
    "cc%%%%%%.ltrans",
    "-######.o", /* clang's files */
    "-######.s",
};

static bool fits(char pattern, unsigned char c) {
    switch (pattern) {
    case '9':
        return isdigit(c);
    case '#':
        return isxdigit(c);
    case '%':
        return isalnum(c);
    case '~':
        return isdigit(c) || c == ' ';
    default:
        return c == (unsigned char)pattern;
    }
}

/* The length of the first pattern that `text` starts with, or 0. */
static size_t match(const char *text, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t size = 0;
        while (patterns[i][size] && fits(patterns[i][size], (unsigned char)text[size]))
            size++;
        if (!patterns[i][size])
            return size;
    }
    return 0;
}

static size_t match_temporary(const char *text) {
    return match(text, temporary_patterns, COUNT_OF(temporary_patterns));
}

static const char *find_temporary(const char *name) {
    while (*name && !match_temporary(name))
        name++;
    return name;
}

static bool is_temporary(const char *name) {
    return *find_temporary(name);
}

const char *traces_random_part(const char *name) {
    name = find_temporary(name);
    return text_copy(name, match_temporary(name));
}

const char *traces_steady_name(const char *name) {
    if (!is_temporary(name))
        return name;
    char *steady = text_concat(name, "");
    for (char *at = steady; *at;) {
        size_t size = match_temporary(at);
        memset(at, '*', size);
        at += size ? size : 1;
    }
    return steady;
}

static bool is_word_byte(unsigned char c) {
    return isalnum(c) || (c && strchr("_-./\\:~+@?$", c));
}

/* The length of the character at `text` if it can be part of a word, else 0. */
static size_t word_character(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    if (c[0] >= 0xC2 && c[0] < 0xF0 && (c[1] & 0xC0) == 0x80)
        return c[0] < 0xE0 ? 2 : (c[2] & 0xC0) == 0x80 ? 3 : 0;
    return is_word_byte(c[0]);
}

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static bool is_rooted(const char *word) {
    return is_separator(word[0]) || (word[0] && word[1] == ':' && is_separator(word[2]));
}

/* A word; a rooted one goes on past a space if a slash soon follows, as in "C:\Program Files\x". */
static size_t word_size(const char *text) {
    size_t size = 0, kept = 0;
    for (unsigned spaces = 0;; size++, spaces++) {
        size_t start = size;
        for (size_t step; (step = word_character(text + size));)
            size += step;
        if (!start || strcspn(text + start, "/\\") < size - start) {
            kept = size;
            spaces = 0;
        }
        if (text[size] != ' ' || spaces > 1 || !is_rooted(text) || text[size + 1] == '-' || is_rooted(text + size + 1))
            return kept;
    }
}

/* Machine code is full of short runs that look like text, and options look like rooted paths. */
static bool is_path(const char *word, bool stands_alone) {
    size_t separators = 0, run = 0, longest_run = 0;
    const char *name = word;
    for (const char *c = word; *c; c++) {
        run = islower((unsigned char)*c) || isdigit((unsigned char)*c) ? run + 1 : 0;
        longest_run = run > longest_run ? run : longest_run;
        if (is_separator(*c)) {
            separators++;
            name = c + 1;
        }
    }
    const char *dot = strrchr(name, '.');
    bool has_suffix = dot && dot > name && isalpha((unsigned char)dot[1]);
    if (is_rooted(word) && word[1] == ':')
        return isalpha((unsigned char)word[0]);
    return separators && (has_suffix || (longest_run >= 3 && (separators > 1 || (stands_alone && is_rooted(word)))));
}

static void add_trace(struct traces *traces, enum cause cause, const char *text) {
    if (traces->seen.count >= MOST_TRACES || string_set_has(&traces->seen, text))
        return;
    text = text_concat(text, "");
    string_set_add(&traces->seen, text);
    strings_add(&traces->found[cause], text);
}

/* Records `word` if it is a trace, and says so. */
static bool add_word(struct traces *traces, char *word, bool stands_alone) {
    char *name = word + strlen(word);
    while (name > word && !is_separator(name[-1]))
        name--;
    bool temporary = is_temporary(name), path = is_path(word, stands_alone);
    if (temporary) {
        add_trace(traces, CAUSE_TEMPORARY_NAME, name);
        *name = 0;
    }
    if (path)
        add_trace(traces, CAUSE_PATH, word);
    return temporary || path;
}

static void add_rest(struct traces *traces, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (data[i])
            traces->rest = (traces->rest ^ (unsigned char)data[i]) * 0x100000001B3 + 1; /* after FNV-1a */
}

/* Copies the text at `at`, whose characters are `stride` bytes each, up to the first that cannot be in a trace. */
static void read_text(struct bytes bytes, size_t at, size_t stride, char text[LONGEST_WORD]) {
    size_t size = 0;
    for (unsigned spaces = 0; size + 1 < LONGEST_WORD && at + stride <= bytes.size && spaces < 6; at += stride) {
        unsigned char c = (unsigned char)bytes.data[at];
        if ((stride == 2 && bytes.data[at + 1]) || (c < 0x80 && c != ' ' && !is_word_byte(c)))
            break;
        spaces += c == ' ';
        text[size++] = (char)c;
    }
    text[size] = 0;
}

/* Returns how many bytes it has dealt with. */
static size_t scan_word(struct traces *traces, struct bytes bytes, size_t at) {
    char text[LONGEST_WORD] = {0};
    size_t stride = 2;
    read_text(bytes, at, stride, text);
    if (strlen(text) <= SHORTEST_WORD)
        read_text(bytes, at, stride = 1, text);
    size_t size = match(text, time_patterns, COUNT_OF(time_patterns));
    bool traced = size && !isalnum((unsigned char)text[size]);
    size = traced ? size : word_size(text);
    text[size] = 0;
    if (traced)
        add_trace(traces, CAUSE_TIMESTAMP, text);
    else if (size >= SHORTEST_WORD)
        traced = add_word(traces, text, at + size * stride < bytes.size && !bytes.data[at + size * stride]);
    size = size ? size * stride : 1;
    if (!traced)
        add_rest(traces, bytes.data + at, size);
    return size;
}

struct traces traces_find(struct bytes bytes, struct allowance *allowance) {
    struct traces traces = {0};
    for (size_t at = 0, touched = 0; at < bytes.size;) {
        if (at >= touched) {
            allowance_touch(allowance, TOUCH_STEP);
            touched += TOUCH_STEP;
        }
        if (is_word_byte((unsigned char)bytes.data[at]))
            at += scan_word(&traces, bytes, at);
        else
            add_rest(&traces, bytes.data + at++, 1);
    }
    return traces;
}

const char *traces_only_in(const struct traces *traces, const struct traces *other, enum cause cause) {
    LIST_FOR_EACH(trace, traces->found[cause])
        if (!string_set_has(&other->seen, *trace))
            return *trace;
    return NULL;
}

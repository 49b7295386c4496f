#include "wrappers/base/text.h"
#include "wrappers/formats/patch.h"

#include <stdlib.h>
#include <string.h>

/* Editors and mail strip the blank lines of context from the end of a patch. */
enum { MOST_LOST_LINES = 3 };

struct reader {
    struct strings lines;
    size_t next;
    const char *path;
};

static const char *peek(const struct reader *reader, size_t ahead) {
    return reader->next + ahead < reader->lines.count ? reader->lines.items[reader->next + ahead] : NULL;
}

static bool starts(const struct reader *reader, size_t ahead, const char *prefix) {
    return peek(reader, ahead) && text_after(peek(reader, ahead), prefix);
}

static _Noreturn void malformed(const struct reader *reader, const char *cause) {
    fail("%s:%zu: %s; make the patch again with `diff -u` or `git diff`", reader->path, reader->next + 1, cause);
}

/* git quotes an unusual name as C does. */
static const char *unquote(const char *text) {
    struct buffer name = {0};
    for (const char *at = text + 1; *at && *at != '"'; at++) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            buffer_add_char(&name, (char)strtol(text_copy(at + 1, 3), NULL, 8));
            at += 3;
        } else {
            at += *at == '\\' && (at[1] == '\\' || at[1] == '"');
            buffer_add_char(&name, *at);
        }
    }
    return buffer_text(&name);
}

/* A date may follow, after a tab or, once pasted, after spaces. */
static const char *read_name(const char *line) {
    const char *text = line + strlen("--- ");
    size_t size = strcspn(text, "\t");
    for (size_t i = 0; !text[size] && i < size; i++)
        if (text[i] == ' ' && (text[i + 1] == ' ' || (strspn(text + i + 1, "0123456789") == 4 && text[i + 5] == '-')))
            size = i;
    const char *name = text_replace(*text == '"' ? unquote(text) : text_trim(text_copy(text, size)), "\\", "/");
    return text_equal(name, "/dev/null") || text_equal_any_case(name, "nul") ? NULL : name;
}

/* Reads "-12,3" and moves past it. An empty range names the line before it. */
static bool read_range(const char **text, const char *lead, size_t *start, size_t *count) {
    const char *at = text_after(*text, lead);
    size_t numbers[2] = {0, 1};
    for (size_t i = 0; i < 2; i++) {
        size_t digits = at ? strspn(at, "0123456789") : 0;
        if (!digits || digits > 9)
            return false;
        numbers[i] = strtoul(at, NULL, 10);
        at += digits;
        if (i || *at != ',')
            break;
        at++;
    }
    *count = numbers[1];
    *start = numbers[0] - (numbers[0] && *count);
    *text = at;
    return true;
}

static bool at_file_header(const struct reader *reader) {
    return starts(reader, 0, "--- ") && starts(reader, 1, "+++ ");
}

static void read_newline_note(struct reader *reader, struct patch_hunk *hunk) {
    if (!starts(reader, 0, "\\"))
        return;
    hunk->drops_last_newline = *hunk->lines.items[hunk->lines.count - 1] == '+';
    reader->next++;
}

static struct patch_hunk read_hunk(struct reader *reader) {
    struct patch_hunk hunk = {.line = reader->next + 1};
    const char *header = peek(reader, 0);
    size_t old_count, new_count;
    if (!read_range(&header, "@@ -", &hunk.old_start, &old_count) ||
        !read_range(&header, " +", &hunk.new_start, &new_count) || !(old_count + new_count))
        malformed(reader, "a hunk's header does not read as @@ -LINE,COUNT +LINE,COUNT @@");
    reader->next++;
    while (old_count || new_count) {
        const char *line = peek(reader, 0);
        if (!line && hunk.lines.count && old_count == new_count && old_count <= MOST_LOST_LINES)
            break;
        if (line && (!*line || *line == '\t')) /* context that has lost its leading space */
            line = text_concat(" ", line);
        if (!line || !strchr(" -+", *line) || (*line != '+' && !old_count--) || (*line != '-' && !new_count--))
            malformed(reader, text_format("the hunk at line %zu lacks the lines that its header counts", hunk.line));
        strings_add(&hunk.lines, line);
        reader->next++;
        read_newline_note(reader, &hunk);
    }
    /* "-- " opens the signature of git format-patch. */
    bool is_signature = peek(reader, 0) && text_equal(text_trim(peek(reader, 0)), "--");
    if ((starts(reader, 0, "+") || starts(reader, 0, "-") || starts(reader, 0, " ")) && !at_file_header(reader) &&
        !is_signature && *text_trim(peek(reader, 0)))
        malformed(reader, text_format("the hunk at line %zu has more lines than its header counts", hunk.line));
    return hunk;
}

static void refuse_unsupported(const struct reader *reader) {
    static const char *const marks[] = {"GIT binary patch", "Binary files ", "rename from ", "copy from "};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (starts(reader, 0, marks[i]))
            fail("%s:%zu: binary changes, renames and copies cannot be overlaid; make the patch of text files alone, "
                 "with `git diff --no-renames`",
                 reader->path, reader->next + 1);
}

struct patch patch_parse(const char *text, const char *path) {
    struct reader reader = {text_lines(text), 0, path};
    struct patch patch = {0};
    while (peek(&reader, 0)) {
        if (at_file_header(&reader)) {
            struct patch_file file = {.old_name = read_name(peek(&reader, 0)), .new_name = read_name(peek(&reader, 1))};
            reader.next += 2;
            if (!starts(&reader, 0, "@@") || (!file.old_name && !file.new_name))
                malformed(&reader, "a file's name and a hunk must follow --- and +++");
            LIST_ADD(&patch, file);
        } else if (starts(&reader, 0, "@@ ")) {
            if (!patch.count)
                malformed(&reader, "a hunk comes before any --- and +++ lines");
            struct patch_hunk hunk = read_hunk(&reader);
            LIST_ADD(&patch.items[patch.count - 1], hunk);
        } else {
            refuse_unsupported(&reader);
            reader.next++;
        }
    }
    LIST_FOR_EACH(file, patch)
        if (!file->count)
            patch.count = 0;
    if (!patch.count)
        fail("%s is not a unified diff; make it with `diff -u` or `git diff`", path);
    return patch;
}

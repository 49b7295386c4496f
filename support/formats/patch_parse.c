#include "support/base/buffer.h"
#include "support/base/text.h"
#include "support/formats/patch.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* git and diff quote an unusual name as C does. */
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

/* From what follows "--- " or "+++ ". NULL for /dev/null. */
/* A date may follow, after a tab or, once pasted, after spaces. */
static const char *patch_name(const char *text) {
    size_t size = strcspn(text, "\t");
    for (size_t i = 0; !text[size] && i < size; i++)
        if (text[i] == ' ' && (text[i + 1] == ' ' || (strspn(text + i + 1, "0123456789") == 4 && text[i + 5] == '-')))
            size = i;
    const char *name = text_replace(*text == '"' ? unquote(text) : text_trim(text_copy(text, size)), "\\", "/");
    return text_equal(name, "/dev/null") || text_equal_any_case(name, "nul") ? NULL : name;
}

/* Whether that text has the date or the label of a file that does not exist. */
/* diff -N gives the start of 1970 in the local time zone. */
static bool patch_name_is_absent(const char *text) {
    static const char *const labels[] = {"*1970-01-01 *", "*1969-12-31 *",   "*:00 1970*",
                                         "*:00 1969*",    "*(nonexistent)*", "*(revision 0)*"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (text_matches(text, labels[i]))
            return true;
    return !patch_name(text);
}

/* From what follows "diff --git ", where both names are as long as each other. Leaves them alone otherwise. */
/* A name with a space has no quotes there. */
static void patch_git_names(const char *text, const char **old_name, const char **new_name) {
    text = text_trim(text);
    size_t middle = strlen(text) / 2;
    if (text[middle] != ' ')
        return;
    *old_name = patch_name(text_copy(text, middle));
    *new_name = patch_name(text + middle + 1);
}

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

/* Lines that tell of a change which the patch does not hold. */
static const struct {
    const char *pattern, *problem;
} omissions[] = {
    {"Only in *: *", "the patch only mentions this file; make it with `diff -ruN`, or delete the line"},
    {"Files * and * differ", "the patch only mentions these files; make it without -q"},
    {"File * is a * while file * is a *", "the kind of a file cannot be changed; make the patch of text files alone"},
    {"Symbolic links * and * differ", "links cannot be overlaid; make the patch of text files alone"},
    {"Added: svn:special", "links cannot be overlaid; make the patch of text files alone"},
    {"Cannot display: file marked*", "binary changes cannot be overlaid; make the patch of text files alone"},
    {"Index: * (added)", "the patch only mentions this file; make it without --no-diff-added"},
    {"Index: * (deleted)", "the patch only mentions this file; make it without --no-diff-deleted"},
};

static void note_omission(const struct reader *reader, struct patch *patch) {
    const char *line = text_trim(peek(reader, 0)), *next = peek(reader, 1) ? text_trim(peek(reader, 1)) : "";
    const char *problem = NULL;
    for (size_t i = 0; i < COUNT_OF(omissions); i++)
        problem = text_matches(line, omissions[i].pattern) ? omissions[i].problem : problem;
    bool is_plain_hunk =
        *line && !line[strspn(line, "0123456789,acd")] && (text_after(next, "<") || text_after(next, ">"));
    if (is_plain_hunk || (text_after(line, "***************") && text_after(next, "*** ") && text_ends(next, " ****")))
        problem = "this part is not a unified diff; make it with `diff -u` or `git diff`";
    if (problem && !patch->omission)
        patch->omission = text_format("%s:%zu: %s", reader->path, reader->next + 1, problem);
}

static _Noreturn void unsupported(const struct reader *reader) {
    fail("%s:%zu: binary changes, renames, copies and links cannot be overlaid; make the patch of text files alone, "
         "with `git diff --no-renames`",
         reader->path, reader->next + 1);
}

static void read_git_header(struct reader *reader, struct patch_file *file) {
    static const char marks[] = "old new deleted index similarity dissimilarity rename copy GIT Binary";
    patch_git_names(peek(reader, 0) + strlen("diff --git "), &file->old_name, &file->new_name);
    for (reader->next++; peek(reader, 0); reader->next++) {
        const char *line = text_trim(peek(reader, 0)), *word = text_copy(line, strcspn(line, " "));
        if (!text_among(word, marks))
            return;
        if (text_among(word, "rename copy GIT Binary") || text_ends(line, " 120000") || text_ends(line, " 160000"))
            unsupported(reader);
        file->creates |= text_after(line, "new file mode") != NULL;
        file->deletes |= text_after(line, "deleted file mode") != NULL;
    }
}

/* Whether the file has no line on the side of `sign`. */
static bool is_empty_side(const struct patch_file *file, char sign) {
    LIST_FOR_EACH(hunk, *file) {
        LIST_FOR_EACH(line, hunk->lines)
            if (**line == ' ' || **line == sign)
                return false;
        if (sign == '-' ? hunk->old_start : hunk->new_start)
            return false;
    }
    return true;
}

static bool at_subversion_header(const struct reader *reader) {
    return starts(reader, 0, "Index: ") && starts(reader, 1, "=====") && !text_matches(peek(reader, 0), "* (*ed)");
}

static bool at_file(const struct reader *reader) {
    return starts(reader, 0, "diff --git ") || at_subversion_header(reader) || at_file_header(reader);
}

/* Subversion's header, git's, and the two names come in this order, and each may be missing. */
static struct patch_file read_file(struct reader *reader) {
    struct patch_file file = {0};
    bool is_subversions = starts(reader, 0, "Index: ");
    if (is_subversions) {
        file.old_name = file.new_name = patch_name(peek(reader, 0) + strlen("Index: "));
        reader->next += 2;
    }
    size_t body = reader->next;
    if (starts(reader, 0, "diff --git "))
        read_git_header(reader, &file);
    if (!at_file_header(reader)) {
        /* Of a new empty file, Subversion writes no more than that, and perhaps its properties. */
        bool is_bare = !peek(reader, 0) || !*text_trim(peek(reader, 0)) || starts(reader, 0, "Index: ");
        file.creates |= is_subversions && reader->next == body && is_bare;
        return file;
    }
    const char *before = peek(reader, 0) + strlen("--- "), *after = peek(reader, 1) + strlen("+++ ");
    file.old_name = patch_name(before) ? patch_name(before) : file.old_name;
    file.new_name = patch_name(after) ? patch_name(after) : file.new_name;
    reader->next += 2;
    bool has_properties = is_subversions && starts(reader, 1, "Property changes on");
    if ((!starts(reader, 0, "@@ ") && !has_properties && !file.creates && !file.deletes) ||
        (!file.old_name && !file.new_name))
        malformed(reader, "a file's name and a hunk must follow --- and +++");
    while (starts(reader, 0, "@@ ")) {
        struct patch_hunk hunk = read_hunk(reader);
        LIST_ADD(&file, hunk);
    }
    file.creates |= !patch_name(before) || (patch_name_is_absent(before) && is_empty_side(&file, '-'));
    file.deletes |= !patch_name(after) || (patch_name_is_absent(after) && is_empty_side(&file, '+'));
    return file;
}

struct patch patch_parse(const char *text, const char *path) {
    struct reader reader = {text_lines(text), 0, path};
    struct patch patch = {0};
    bool takes_hunks = false;
    while (peek(&reader, 0)) {
        note_omission(&reader, &patch);
        if (at_file(&reader)) {
            struct patch_file file = read_file(&reader);
            if ((file.creates || file.deletes) && !file.old_name && !file.new_name)
                malformed(&reader, "the file above has no name");
            if (file.count || file.creates || file.deletes)
                LIST_ADD(&patch, file);
            takes_hunks = file.count > 0;
        } else if (starts(&reader, 0, "@@ ")) {
            if (!takes_hunks)
                malformed(&reader, "a hunk comes before any --- and +++ lines");
            struct patch_hunk hunk = read_hunk(&reader);
            LIST_ADD(&patch.items[patch.count - 1], hunk);
        } else if (starts(&reader, 0, "Binary files ") && text_ends(text_trim(peek(&reader, 0)), " differ")) {
            unsupported(&reader);
        } else {
            reader.next++;
        }
    }
    if (!patch.count && patch.omission)
        fail("%s", patch.omission);
    if (!patch.count)
        fail("%s is not a unified diff, or changes no text; make it with `diff -u` or `git diff`", path);
    return patch;
}

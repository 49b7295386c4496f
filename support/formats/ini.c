#include "support/formats/ini.h"

#include "support/base/buffer.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

/* The size of the blank at `at`, or 0. Text that was pasted from a web page has no-break spaces. */
static int blank_at(const char *at) {
    return *at == ' ' || *at == '\t' || *at == '\r' ? 1 : at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

/* Works in place: each wrapper call parses three files. */
static char *trim(char *start, char *end) {
    while (start < end && blank_at(start))
        start += blank_at(start);
    while (end > start && (blank_at(end - 1) == 1 || (end - 1 > start && blank_at(end - 2) == 2)))
        end -= blank_at(end - 1) == 1 ? 1 : 2;
    *end = 0;
    return start;
}

static char *name_between(char *start, char *end) {
    for (char *c = start; c < end; c++)
        *c = text_lower_char(*c);
    return trim(start, end);
}

struct ini ini_parse(const char *text, const char *path) {
    struct ini ini = {0};
    const char *section = "";
    struct line_reader reader = {.rest = text_copy(text, strlen(text))};
    char *line;
    for (unsigned number = 1; (line = text_next_line(&reader)); number++) {
        line = trim(line, line + strlen(line));
        if (!*line || *line == '#' || *line == ';')
            continue;
        char *mark = strchr(line, *line == '[' ? ']' : '=');
        if (!mark || mark == line || (*line == '[' && !strchr("#;", mark[1 + strspn(mark + 1, " \t")])))
            fail("%s:%u: expected \"key = value\" or \"[section]\", but found \"%.80s\"", path_native(path), number,
                 line);
        if (*line == '[') {
            section = name_between(line + 1, mark);
            continue;
        }
        const char *value = trim(mark + 1, mark + strlen(mark));
        LIST_ADD(&ini, (struct ini_entry){section, name_between(line, mark), value, number});
    }
    return ini;
}

static bool is_key(const struct ini_entry *entry, const char *section, const char *key) {
    return strcmp(entry->key, key) == 0 && strcmp(entry->section, section) == 0;
}

const char *ini_get(const struct ini *ini, const char *section, const char *key) {
    for (size_t i = ini->count; i > 0; i--)
        if (is_key(&ini->items[i - 1], section, key))
            return ini->items[i - 1].value;
    return NULL;
}

struct strings ini_get_all(const struct ini *ini, const char *section, const char *key) {
    struct strings values = {0};
    LIST_FOR_EACH(entry, *ini)
        if (is_key(entry, section, key))
            strings_add(&values, entry->value);
    return values;
}

void ini_add(struct ini *ini, const char *section, const char *key, const char *value) {
    if (strpbrk(value, "\r\n"))
        fail("cannot record %s, because it holds a line break: %s", key, value);
    LIST_ADD(ini, (struct ini_entry){section, text_lower(key), value, 0});
}

static const char *format_line(const char *key, const char *value) {
    return text_format("%s =%s%s", key, *value ? " " : "", value);
}

const char *ini_format(const struct ini *ini) {
    struct strings sections = {0};
    struct buffer text = {0};
    LIST_FOR_EACH(entry, *ini)
        strings_add_new(&sections, entry->section);
    LIST_FOR_EACH(section, sections) {
        buffer_format(&text, "\n[%s]\n", *section);
        LIST_FOR_EACH(entry, *ini)
            if (text_equal(entry->section, *section))
                buffer_format(&text, "%s\n", format_line(entry->key, entry->value));
    }
    return buffer_text(&text);
}

const char *ini_edit(const char *text, const char *section, const char *key, const char *value) {
    struct ini ini = ini_parse(text, "settings");
    const char *line = format_line(key, value), *ending = strstr(text, "\r\n") ? "\r\n" : "\n";
    unsigned key_line = 0, section_end = 0;
    LIST_FOR_EACH(entry, ini) {
        if (text_equal(entry->section, section))
            section_end = entry->line;
        if (is_key(entry, section, key))
            key_line = entry->line;
    }
    struct strings lines = {0};
    struct line_reader reader = {.rest = text_copy(text, strlen(text))};
    const char *old;
    for (unsigned number = 1; (old = text_next_line(&reader)); number++) {
        strings_add(&lines, number == key_line ? line : old);
        if (!key_line && number == section_end)
            strings_add(&lines, line);
    }
    if (!section_end)
        STRINGS_ADD(&lines, "", text_format("[%s]", section), line);
    return text_concat(strings_join(lines, ending), ending);
}

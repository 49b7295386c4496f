#include "commands/doctor/report.h"

#include "support/base/encoding.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"

#include <string.h>

enum { LEVEL_WIDTH = 9, NARROWEST_TEXT = 30 };

static const struct {
    const char *name, *colour;
} levels[] = {
    [LEVEL_OK] = {"ok", "32"},
    [LEVEL_WARNING] = {"warning", "33"},
    [LEVEL_ERROR] = {"error", "1;31"},
};

static struct finding *add(struct report *report, struct finding finding) {
    LIST_ADD(report, finding);
    return &report->items[report->count - 1];
}

struct finding *report_ok(struct report *report, const char *id, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(format, arguments);
    va_end(arguments);
    return add(report, (struct finding){.level = LEVEL_OK, .id = id, .message = message});
}

struct finding *report_problem(struct report *report, enum level level, const char *id, const char *fix,
                               const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(format, arguments);
    va_end(arguments);
    return add(report, (struct finding){.level = level, .id = id, .message = message, .fix = fix});
}

size_t report_count(const struct report *report, enum level level) {
    size_t count = 0;
    LIST_FOR_EACH(finding, *report)
        count += finding->level == level;
    return count;
}

bool report_has(const struct report *report, const char *id) {
    LIST_FOR_EACH(finding, *report)
        if (text_equal(finding->id, id))
            return true;
    return false;
}

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; width++)
        encoding_next(&text);
    return width;
}

static struct strings wrap(const char *text, size_t width) {
    if (!width)
        return STRINGS(text);
    struct strings words = text_split(text, " "), lines = {0};
    const char *line = NULL;
    LIST_FOR_EACH(word, words) {
        if (line && width_of(line) + 1 + width_of(*word) > width) {
            strings_add(&lines, line);
            line = NULL;
        }
        line = line ? text_format("%s %s", line, *word) : *word;
    }
    strings_add(&lines, line ? line : "");
    return lines;
}

static const char *paint(bool colour, const char *code, const char *text) {
    return colour ? text_format("\033[%sm%s\033[0m", code, text) : text;
}

static void add_row(struct buffer *table, const struct finding *finding, int id_width, size_t columns, bool colour) {
    size_t indent = LEVEL_WIDTH + (size_t)id_width;
    struct strings lines =
        wrap(text_printable(finding->message), columns >= indent + NARROWEST_TEXT ? columns - indent : 0);
    LIST_FOR_EACH(detail, finding->details)
        strings_add(&lines, text_concat("  ", text_printable(*detail)));
    if (finding->fix)
        strings_add(&lines, text_format("%s %s", paint(colour, "36", "fix:"), text_printable(finding->fix)));
    const char *level = text_format("%-*s", LEVEL_WIDTH, levels[finding->level].name);
    buffer_format(table, "%s%-*s%s\n", paint(colour, levels[finding->level].colour, level), id_width, finding->id,
                  lines.items[0]);
    for (size_t i = 1; i < lines.count; i++)
        buffer_format(table, "%*s%s\n", (int)indent, "", lines.items[i]);
}

static const char *counted(size_t count, const char *noun) {
    return text_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

/* The worst come last, where a terminal leaves them in view. */
const char *report_table(const struct report *report, size_t columns, bool colour) {
    size_t id_width = 0;
    LIST_FOR_EACH(finding, *report)
        id_width = strlen(finding->id) > id_width ? strlen(finding->id) : id_width;
    struct buffer table = {0};
    for (enum level level = LEVEL_OK; level <= LEVEL_ERROR; level++) {
        LIST_FOR_EACH(finding, *report)
            if (finding->level == level)
                add_row(&table, finding, (int)id_width + 2, columns, colour);
        if (report_count(report, level))
            buffer_add_char(&table, '\n');
    }
    buffer_format(&table, "%s, %s\n", counted(report_count(report, LEVEL_ERROR), "error"),
                  counted(report_count(report, LEVEL_WARNING), "warning"));
    return buffer_text(&table);
}

/* A message in JSON stands alone, so it takes in the details. */
const char *report_shown(const struct report *report) {
    bool colour = os_is_terminal(OS_STDOUT) && !os_variable("NO_COLOR") && !text_equal(os_variable("TERM"), "dumb");
    return report_table(report, os_console_columns(), colour);
}

const char *report_json(const struct report *report) {
    struct json_writer writer = {0};
    json_open(&writer, NULL, '{');
    json_open(&writer, "findings", '[');
    LIST_FOR_EACH(finding, *report) {
        struct strings lines = STRINGS(finding->message);
        strings_extend(&lines, finding->details);
        json_open(&writer, NULL, '{');
        json_string(&writer, "id", finding->id);
        json_string(&writer, "level", levels[finding->level].name);
        json_string(&writer, "message", strings_join(lines, "\n"));
        json_string(&writer, "fix", finding->fix ? finding->fix : "");
        if (finding->source)
            json_string(&writer, "source", finding->source);
        json_close(&writer, '}');
    }
    json_close(&writer, ']');
    json_close(&writer, '}');
    return buffer_text(&writer.text);
}

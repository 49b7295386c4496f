#include "wrappers/backends/cuda/quoting.h"

#include "support/base/encoding.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"

#include <string.h>

/* A run of arguments shorter than this saves nothing by moving to a file. */
enum { SHORTEST_OPTIONS_FILE = 256 };

static const char *escape_list_item(const char *text) {
    return text_escape(text, "\\,\"");
}

/* Windows reads backslashes as escapes only before a quote, and nvcc puts one at the end. */
static const char *double_backslashes_before_quotes(const char *text) {
    struct buffer result = {0};
    while (*text) {
        size_t run = strspn(text, "\\");
        if (run && (text[run] == '"' || !text[run]))
            buffer_add(&result, text, run);
        run = run ? run : 1;
        buffer_add(&result, text, run);
        text += run;
    }
    return buffer_text(&result);
}

const char *nvcc_quote_definition(bool windows, const char *definition) {
    /* nvcc wraps the definition in double quotes, and escapes nothing in it but those. */
    return escape_list_item(windows ? double_backslashes_before_quotes(definition) : text_escape(definition, "\\$`"));
}

const char *nvcc_quote_tool_argument(bool windows, const char *word) {
    if (!windows)
        return escape_list_item(quoting_quote(QUOTING_SHELL, word));
    /* nvcc.exe has no escapes here: only quotes protect a comma, and they reach the tool. */
    const char *quoted = quoting_quote(QUOTING_WINDOWS, word);
    if (quoted[0] != '"' && strchr(word, ','))
        return text_format("\"%s\"", text_escape(double_backslashes_before_quotes(word), "\""));
    return quoted;
}

bool nvcc_can_take_path(bool windows, const char *path) {
    return !strpbrk(path, windows ? "$\"" : "$\"`\\");
}

const char *nvcc_quote_path(const char *path) {
    return strchr(path, ',') ? text_format("\"%s\"", path) : path;
}

/* Splits at `separators` outside double quotes, and removes the quotes. */
static struct strings split(const char *text, const char *separators, bool backslash_escapes) {
    struct strings items = {0};
    struct buffer item = {0};
    bool quoted = false;
    for (;; text++) {
        if (!*text || (!quoted && strchr(separators, *text))) {
            if (item.size)
                strings_add(&items, text_copy(item.data, item.size));
            item.size = 0;
            if (!*text)
                return items;
        } else if (*text == '"') {
            quoted = !quoted;
        } else {
            text += backslash_escapes && text[0] == '\\' && text[1];
            buffer_add_char(&item, *text);
        }
    }
}

struct strings nvcc_split_list(const char *value) {
    return split(value, ",", false);
}

struct strings nvcc_split_values(const char *value) {
    return split(value, ",", true);
}

struct strings nvcc_split_tool_arguments(const char *value) {
    return text_split(value, " ,\"");
}

struct strings nvcc_split_options_file(bool windows, const char *text) {
    return split(text, " \t\r\n", !windows);
}

/* nvcc.exe reads an options file in the ANSI code page, and has no way to keep a quote in it. */
static bool fits_options_file(struct strings words) {
    const char *text = strings_join(words, " ");
    return encoding_is_ascii(text) && !strchr(text, '"') && !text_ends(text, "\\");
}

/* Each run of arguments that fit gets a file of its own, so that the order stays. */
struct strings nvcc_shorten(struct plan *plan, struct arguments command, const char *directory, const char *seen_as) {
    struct strings result = {0}, run = {0};
    for (size_t i = 0; i <= command.count; i++) {
        if (i < command.count && fits_options_file(command.items[i].words)) {
            strings_extend(&run, command.items[i].words);
            continue;
        }
        const char *text = text_format("\"%s\"\n", strings_join(run, "\" \""));
        if (strlen(text) >= SHORTEST_OPTIONS_FILE) {
            const char *name = text_format("options%zu.txt", plan->files.count);
            plan_add_file(plan, (struct plan_file){.path = path_join(directory, name), .text = text});
            run = STRINGS("--options-file", nvcc_quote_path(path_join(seen_as, name)));
        }
        strings_extend(&result, run);
        run = (struct strings){0};
        if (i < command.count)
            strings_extend(&result, command.items[i].words);
    }
    return result;
}

#include "support/base/quoting.h"

#include "support/base/buffer.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

/* Each reader takes one word from `text`, writes it at `*word`, and returns what follows. No word grows. */

static bool separates(char c, enum quoting quoting) {
    bool blank = c == ' ' || c == '\t', line_break = c == '\n' || c == '\r';
    switch (quoting) {
    case QUOTING_COMMAND_LINE:
        return blank;
    case QUOTING_WINDOWS:
    case QUOTING_LINKER:
        return blank || line_break;
    default:
        return blank || line_break || c == '\v' || c == '\f';
    }
}

static const char *read_windows(const char *text, char **word, enum quoting quoting) {
    /* Even inside quotes, a line break ends an argument of a file. */
    for (bool quoted = false; *text && !(separates(*text, quoting) && (!quoted || *text == '\n' || *text == '\r'));) {
        if (*text == '\\' && quoting != QUOTING_LINKER) {
            size_t run = strspn(text, "\\"), kept = text[run] == '"' ? run / 2 : run;
            memset(*word, '\\', kept);
            *word += kept;
            text += run;
            if (*text == '"' && run % 2)
                *(*word)++ = *text++;
        } else if (*text != '"') {
            *(*word)++ = *text++;
        } else if (quoted && text[1] == '"' && quoting != QUOTING_LINKER) {
            *(*word)++ = '"';
            text += 2;
            quoted = quoting == QUOTING_COMMAND_LINE; /* cl keeps to the rule of the C runtimes before 2008 */
        } else {
            quoted = !quoted;
            text++;
        }
    }
    return text;
}

/* Whether a backslash is an escape before `next`, inside `quote` or, if that is 0, outside any. */
static bool escapes(char next, char quote, enum quoting quoting) {
    if (!next || quoting == QUOTING_GNU)
        return next;
    if (quote)
        return quote == '"' && strchr("\"\\$`", next);
    return quoting == QUOTING_SHELL || strchr("\"'\\ \t\n\r\v\f", next);
}

static const char *read_posix(const char *text, char **word, enum quoting quoting) {
    for (char quote = 0; *text && (quote || !separates(*text, quoting)); text++) {
        if (*text == '\\' && escapes(text[1], quote, quoting))
            *(*word)++ = *++text;
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            *(*word)++ = *text;
    }
    return text;
}

struct strings quoting_split(enum quoting quoting, const char *text) {
    if (quoting == QUOTING_LINES)
        return text_lines(text);
    struct strings words = {0};
    bool windows = quoting == QUOTING_WINDOWS || quoting == QUOTING_COMMAND_LINE || quoting == QUOTING_LINKER;
    char *word = arena_allocate(strlen(text) + 1);
    for (;; word++) {
        while (separates(*text, quoting))
            text++;
        if (!*text)
            return words;
        strings_add(&words, word);
        text = windows ? read_windows(text, &word, quoting) : read_posix(text, &word, quoting);
    }
}

static const char *quote_windows(const char *argument) {
    if (*argument && !strpbrk(argument, " \t\r\n\v\f\""))
        return argument;
    struct buffer word = {0};
    buffer_add_char(&word, '"');
    for (;; argument++) {
        size_t run = strspn(argument, "\\");
        buffer_add(&word, argument, run);
        if (argument[run] == '"' || !argument[run])
            buffer_add(&word, argument, run);
        argument += run;
        if (!*argument)
            break;
        if (*argument == '"')
            buffer_add_char(&word, '\\');
        buffer_add_char(&word, *argument);
    }
    buffer_add_char(&word, '"');
    return buffer_text(&word);
}

static const char *quote_gnu(const char *argument) {
    if (*argument && !strpbrk(argument, " \t\r\n\v\f\"'\\"))
        return argument;
    return text_format("\"%s\"", text_escape(argument, "\\\""));
}

static const char *quote_shell(const char *argument) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
    if (*argument && !argument[strspn(argument, plain)])
        return argument;
    return text_format("'%s'", text_replace(argument, "'", "'\\''"));
}

const char *quoting_quote(enum quoting quoting, const char *argument) {
    switch (quoting) {
    case QUOTING_COMMAND_LINE:
    case QUOTING_WINDOWS:
        return quote_windows(argument);
    case QUOTING_LINKER:
        return strpbrk(argument, " \t") ? text_format("\"%s\"", argument) : argument;
    case QUOTING_GNU:
        return quote_gnu(argument);
    case QUOTING_BAZEL:
    case QUOTING_SHELL:
        return quote_shell(argument);
    default:
        return argument;
    }
}

char *quoting_join(enum quoting quoting, struct strings arguments, const char *separator) {
    struct strings words = strings_from(arguments.items, arguments.count);
    LIST_FOR_EACH(word, words)
        *word = quoting_quote(quoting, *word);
    return strings_join(words, separator);
}

char *quoting_display(struct strings arguments) {
    return quoting_join(OS_IS_WINDOWS ? QUOTING_WINDOWS : QUOTING_SHELL, arguments, " ");
}

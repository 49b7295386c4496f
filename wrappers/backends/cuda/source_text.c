#include "wrappers/backends/cuda/source_text.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

#define BLANKS " \t\r"
#define WORD "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool is_continued(const char *line_end) {
    return line_end[-1] == '\\' || (line_end[-1] == '\r' && line_end[-2] == '\\');
}

/* `at` itself if no comment starts there. */
static const char *comment_end(const char *at) {
    if (text_after(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at;
    }
    if (!text_after(at, "//"))
        return at;
    for (at += strcspn(at, "\n"); *at && is_continued(at); at += 1 + strcspn(at + 1, "\n"))
        ;
    return at;
}

/* `at` is the quote of R"NAME(...)NAME". */
static const char *raw_string_end(const char *at) {
    const char *close = text_format(")%.*s\"", (int)strcspn(at + 1, "(\n"), at + 1), *end = strstr(at, close);
    return end ? end + strlen(close) : at + 1;
}

/* A quote that is never closed, as in "#error don't", reaches to the end of its line. */
static const char *literal_end(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at != '\\' || !at[1] ? 1 : text_after(at + 1, "\r\n") ? 3 : 2;
    return at + (*at == quote);
}

static const char *token_end(const char *at) {
    if (*at == '"' || *at == '\'')
        return literal_end(at);
    const char *end = at + strspn(at, WORD);
    while (*at >= '0' && *at <= '9' && *end == '\'') /* 1'000 */
        end += 1 + strspn(end + 1, WORD);
    if (*end == '"' && text_among(text_copy(at, (size_t)(end - at)), "R LR uR UR u8R"))
        return raw_string_end(end);
    return end > at ? end : at + 1;
}

static void trim(struct buffer *code, const char *blanks) {
    while (code->size && strchr(blanks, code->data[code->size - 1]))
        code->size--;
}

const char *source_without_comments(const char *text) {
    struct buffer code = {0};
    for (const char *at = text, *end; *at; at = end) {
        end = comment_end(at);
        if (end > at) {
            buffer_add_char(&code, ' ');
            /* A directive goes on after a comment of several lines. */
            for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
                buffer_add_text(&code, "\\\n");
            continue;
        }
        end = token_end(at);
        if (*at == '\n')
            trim(&code, BLANKS);
        buffer_add(&code, at, (size_t)(end - at));
    }
    trim(&code, BLANKS "\\\n");
    return buffer_text(&code);
}

const char *source_hash(const char *path) {
    const char *text = file_try_text(path, SOURCE_LIMIT);
    const char *hash = text ? sha256_of(bytes_of_text(source_without_comments(text))) : sha256_of_file(path);
    return hash ? hash : "";
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, BLANKS);
}

struct strings source_named_files(const char *code, struct source_macros *macros) {
    struct strings names = {0}, lines = text_lines(text_replace(code, "\\\n", ""));
    LIST_FOR_EACH(line, lines) {
        const char *directive = text_after(skip_blanks(*line), "#");
        directive = directive ? skip_blanks(directive) : "";
        bool includes = text_after(directive, "include");
        if (!includes && !text_after(directive, "define"))
            continue;
        const char *open = strpbrk(directive, "\"<"), *start = skip_blanks(directive + strspn(directive, WORD));
        const char *macro = text_copy(start, strspn(start, WORD)), *rest = start + strlen(macro);
        if (open)
            strings_add(&names, text_copy(open + 1, strcspn(open + 1, "\">")));
        if (includes && *macro)
            strings_add_new(&macros->included, macro);
        if (*macro && (includes ? *skip_blanks(rest) == '(' : rest[strspn(rest, BLANKS "=")] != '"'))
            string_set_add(&macros->not_literal, macro);
    }
    return names;
}

bool source_assembles_names(const struct source_macros *macros) {
    LIST_FOR_EACH(macro, macros->included)
        if (string_set_has(&macros->not_literal, *macro))
            return true;
    return false;
}

const char *source_portable_name(const char *path) {
    const char *inside = path_inside(path_absolute(path), path_normalize(os_working_directory()));
    return inside ? inside : path_is_absolute(path) ? path_name(path) : path_normalize(path);
}

/* Names are not enough, since a recursive make compiles k.cu to k.o in several directories. */
static const char *words_of_code(const char *path) {
    const char *text = file_try_text(path, SOURCE_LIMIT);
    return strings_join(text_split(source_without_comments(text ? text : ""), BLANKS "\\\n"), " ");
}

const char *source_seed(const struct invocation *invocation, const char *output) {
    struct strings parts = STRINGS(output ? source_portable_name(output) : "");
    LIST_FOR_EACH(argument, *invocation) {
        enum role role = argument->role;
        if (role == ROLE_INPUT || role_is_include(role) || role == ROLE_FORCED_INCLUDE)
            strings_add(&parts, source_portable_name(argument->value));
        else if (role == ROLE_DEFINE || role == ROLE_UNDEFINE || argument_is(argument, DIALECT_GNU, "-frandom-seed="))
            strings_add(&parts, argument->value);
        if (invocation_language_of(invocation, argument))
            strings_add(&parts, sha256_of(bytes_of_text(words_of_code(argument->value))));
    }
    strings_sort(&parts); /* a cache in front of the wrapper reorders the arguments */
    return sha256_of(bytes_of_text(strings_join(parts, "\n")));
}

#include "toolchains/find/bazelrc.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

enum { MOST_FILES = 64, DEEPEST_CONFIG = 16, MOST_EXPANSIONS = 1000 };

static const char *without_comment(const char *line) {
    char quote = 0;
    for (const char *c = line; *c; c++) {
        if (*c == '\\' && c[1])
            c++;
        else if (quote ? *c == quote : *c == '"' || *c == '\'')
            quote = (char)(quote ? 0 : *c);
        else if (!quote && *c == '#')
            return text_copy(line, (size_t)(c - line));
    }
    return line;
}

struct bazelrc bazelrc_parse(const char *text, const char *path) {
    struct bazelrc bazelrc = {0};
    struct strings lines = text_lines(text);
    for (size_t i = 0; i < lines.count; i++) {
        size_t first = i;
        struct buffer whole = {0};
        for (; i + 1 < lines.count && text_ends(lines.items[i], "\\"); i++)
            buffer_add(&whole, lines.items[i], strlen(lines.items[i]) - 1);
        buffer_add_text(&whole, lines.items[i]);
        struct strings words = quoting_split(QUOTING_GNU, without_comment(buffer_text(&whole)));
        if (!words.count)
            continue;
        const char *colon = strchr(words.items[0], ':');
        LIST_ADD(&bazelrc, (struct bazelrc_line){.command = text_copy(words.items[0], strcspn(words.items[0], ":")),
                                                 .config = colon ? colon + 1 : NULL,
                                                 .arguments = strings_tail(words, 1),
                                                 .place = text_format("%s:%zu", path, first + 1)});
    }
    return bazelrc;
}

struct reading {
    struct bazelrc bazelrc;
    const char *workspace, *root;
    struct string_set files;
};

static void read_file(struct reading *reading, const char *path) {
    const char *text = file_exists(path) ? file_try_text(path, MEBIBYTE) : NULL, *real = os_real_path(path);
    if (!text || !real || reading->files.count >= MOST_FILES || !string_set_add(&reading->files, real))
        return;
    struct bazelrc lines = bazelrc_parse(text, path_native(path_normalize(path)));
    LIST_FOR_EACH(line, lines) {
        line->root = reading->root;
        if (!text_among(line->command, "import try-import"))
            LIST_ADD(&reading->bazelrc, *line);
        else if (line->arguments.count)
            read_file(reading, path_join(reading->workspace,
                                         text_replace(line->arguments.items[0], "%workspace%", reading->workspace)));
    }
}

struct bazelrc bazelrc_read(const char *workspace, const char *except) {
    const char *data = OS_IS_WINDOWS ? os_variable("ProgramData") : NULL, *home = os_variable("HOME");
    home = home || !OS_IS_WINDOWS ? home : os_variable("USERPROFILE");
    const char *const roots[] = {
        data ? path_join(data, "bazel.bazelrc") : "/etc/bazel.bazelrc",
        workspace ? path_join(workspace, ".bazelrc") : NULL,
        home ? path_join(home, ".bazelrc") : NULL,
    };
    struct reading reading = {.workspace = workspace ? workspace : os_working_directory()};
    if (file_exists(except))
        string_set_add(&reading.files, os_real_path(except));
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if ((reading.root = roots[i]))
            read_file(&reading, roots[i]);
    return reading.bazelrc;
}

struct search {
    const struct bazelrc *bazelrc;
    const char *command, *option;
    struct bazelrc_settings settings;
    unsigned expansions;
};

/* The value of `option` at `*index`, written with "=" or as the next argument; or NULL. */
static const char *value_at(struct strings arguments, size_t *index, const char *option) {
    const char *argument = arguments.items[*index];
    if (!text_ends(option, "="))
        return text_equal(argument, option) ? "" : NULL;
    if (text_equal(text_after(option, argument), "=") && *index + 1 < arguments.count)
        return arguments.items[++*index];
    return text_after(argument, option);
}

static void search_lines(struct search *search, const char *config, const char *outermost, unsigned depth);

static void search_arguments(struct search *search, struct strings arguments, const struct bazelrc_line *line,
                             const char *outermost, unsigned depth) {
    for (size_t i = 0; i < arguments.count; i++) {
        const char *value = value_at(arguments, &i, search->option), *config = NULL;
        if (value)
            LIST_ADD(&search->settings, (struct bazelrc_setting){value, outermost, line});
        else if ((config = value_at(arguments, &i, "--config=")) && depth < DEEPEST_CONFIG &&
                 search->expansions++ < MOST_EXPANSIONS)
            search_lines(search, config, outermost ? outermost : config, depth + 1);
    }
}

/* The lines for every command come before those for this one, wherever they stand. */
static void search_lines(struct search *search, const char *config, const char *outermost, unsigned depth) {
    const char *const commands[] = {text_equal(search->command, "startup") ? "" : "always common", search->command};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        LIST_FOR_EACH(line, *search->bazelrc)
            if (text_equal(line->config, config) && text_among(line->command, commands[i]))
                search_arguments(search, line->arguments, line, outermost, depth);
}

struct bazelrc_settings bazelrc_values(const struct bazelrc *bazelrc, const char *command, struct strings arguments,
                                       const char *option) {
    struct search search = {.bazelrc = bazelrc, .command = command, .option = option};
    search_lines(&search, NULL, NULL, 0);
    search_arguments(&search, arguments, NULL, NULL, 0);
    return search.settings;
}

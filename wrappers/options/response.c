#include "wrappers/options/response.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/legacy.h"
#include "support/os/os.h"

#include <string.h>

struct expansion {
    enum tool tool;
    const char *quoting;
    struct strings words, linker_words;
    struct strings open_files;
    size_t files, size, word_count;
};

static bool exists(const char *path) {
    return os_stat(path).kind != OS_MISSING || os_stat(text_replace(path, "\\", "/")).kind != OS_MISSING;
}

static bool is_option(const char *word) {
    return *word == '/' || *word == '-';
}

/* A library may also be one that link looks for. */
static bool is_link_input(const char *word) {
    return exists(word) || (text_ends_any_case(word, ".lib") && word == path_name(word));
}

static bool are_separate(struct strings pieces) {
    const struct option *first = option_find(&link_options, pieces.items[0], NULL).option;
    bool names_output = first && (first->role == ROLE_OUTPUT || first->role == ROLE_PATH);
    LIST_FOR_EACH(piece, pieces) {
        bool is_known = option_find(&link_options, *piece, NULL).option != NULL;
        if (!is_known && (names_output ? !exists(*piece) : !is_option(*piece) && !is_link_input(*piece)))
            return false;
    }
    return true;
}

/* The arguments in a line of Bazel's parameters for link or lib. Bazel quotes nothing there, so a line is one file
 * whatever its name; but BUILD files also put quotes and several options in one, as link itself reads them. */
static struct strings link_line(const char *line) {
    if (!strpbrk(line, " \t\""))
        return STRINGS(line);
    struct option_match whole = option_find(&link_options, line, NULL);
    if (exists(whole.option && whole.value ? whole.value : line))
        return STRINGS(line);
    struct strings pieces = quoting_split(QUOTING_LINKER, line);
    return pieces.count < 2 || strchr(line, '"') || are_separate(pieces) ? pieces : STRINGS(text_trim(line));
}

/* A macro's text or a path may have spaces too, but then most of its pieces are no options of cl. */
static bool is_list_of_options(struct strings pieces) {
    size_t known = 0;
    LIST_FOR_EACH(piece, pieces)
        known += option_find(&cl_options, *piece, "").option != NULL;
    return pieces.count && is_option(pieces.items[0]) && known * 2 > pieces.count;
}

struct strings response_split_host_flags(struct strings words) {
    struct strings separate = {0};
    LIST_FOR_EACH(word, words) {
        struct strings pieces = strchr(*word, ' ') ? quoting_split(QUOTING_WINDOWS, *word) : (struct strings){0};
        strings_extend(&separate, is_list_of_options(pieces) ? pieces : STRINGS(*word));
    }
    return separate;
}

static bool is_linker(enum tool tool) {
    return tool == TOOL_LINK || tool == TOOL_LIB;
}

static bool is_gnu(enum tool tool) {
    return tool == TOOL_CC || tool == TOOL_NVCC;
}

static enum quoting own_quoting(enum tool tool) {
    if (is_linker(tool))
        return QUOTING_LINKER;
    return is_gnu(tool) ? QUOTING_GNU : QUOTING_WINDOWS;
}

/* Bazel names a link's file OUTPUT-2.params, and a compile's OBJECT.params. */
static bool is_link_parameters(enum tool tool, const char *path) {
    if (tool != TOOL_CC)
        return is_linker(tool) || tool == TOOL_OTHER;
    const char *dash = strrchr(path, '-');
    return dash && strspn(dash + 1, "0123456789") == 1 && text_equal(dash + 2, ".params") &&
           !text_matches(path, "*.o-*");
}

static enum quoting quoting_of(const struct expansion *expansion, const char *path) {
    static const struct {
        const char *name;
        enum quoting quoting;
    } named[] = {
        {"bazel", QUOTING_BAZEL}, {"lines", QUOTING_LINES}, {"windows", QUOTING_WINDOWS}, {"gnu", QUOTING_GNU}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (text_equal(expansion->quoting, named[i].name))
            return named[i].quoting;
    if (text_ends_any_case(path, ".params"))
        return is_link_parameters(expansion->tool, path) ? QUOTING_LINES : QUOTING_BAZEL;
    return own_quoting(expansion->tool);
}

static void add_words(struct expansion *expansion, struct strings words);

/* For cl, /link takes only the rest of its own line, file or variable. */
static void add_scope(struct expansion *expansion, struct strings words) {
    for (size_t i = 0; expansion->tool == TOOL_CL && i < words.count; i++) {
        if (text_equal(words.items[i], "/link") || text_equal(words.items[i], "-link")) {
            strings_extend(&expansion->linker_words, strings_tail(words, i + 1));
            words.count = i;
        }
    }
    add_words(expansion, words);
}

static void add_text(struct expansion *expansion, enum quoting quoting, const char *text) {
    bool has_scopes = quoting == QUOTING_WINDOWS && expansion->tool == TOOL_CL && strstr(text, "link");
    if (!has_scopes && quoting != QUOTING_LINES) {
        add_scope(expansion, quoting_split(quoting, text));
        return;
    }
    bool is_for_link = is_linker(expansion->tool) && !text_equal(expansion->quoting, "lines");
    struct strings lines = text_lines(text);
    LIST_FOR_EACH(line, lines) {
        if (quoting == QUOTING_WINDOWS)
            add_scope(expansion, quoting_split(quoting, *line));
        else if (**line)
            add_words(expansion, is_for_link ? link_line(*line) : STRINGS(*line));
    }
}

/* Microsoft's tools stop at Ctrl-Z, and take a file that has no BOM to be in the ANSI code page. */
static const char *as_microsoft_reads(const char *text) {
    if (strchr(text, '\x1A'))
        text = text_copy(text, strcspn(text, "\x1A"));
    return encoding_is_utf8(text) ? text : os_from_ansi(text);
}

/* Words and empty lines are counted before the text is split, since each takes far more memory than its letters. */
static size_t count_words(const char *text) {
    size_t count = 0;
    for (bool was_blank = true; *text; text++) {
        bool is_blank = (unsigned char)*text <= ' ';
        count += (was_blank && !is_blank) || (*text == '\n' && (text[1] == '\n' || text_after(text + 1, "\r\n")));
        was_blank = is_blank;
    }
    return count;
}

static void add_file(struct expansion *expansion, const char *path) {
    LIST_FOR_EACH(open, expansion->open_files)
        if (os_same_file(*open, path))
            fail("response file %s includes itself; remove the @ that leads back to it", path_native(path));
    if (expansion->open_files.count == RESPONSE_DEPTH_LIMIT)
        fail("response file %s is nested more than %d deep; merge some of the files", path_native(path),
             RESPONSE_DEPTH_LIMIT);
    const char *text = file_read_text(path, "response file", RESPONSE_SIZE_LIMIT);
    expansion->size += strlen(text);
    expansion->word_count += count_words(text);
    if (++expansion->files > RESPONSE_FILE_LIMIT || expansion->word_count > RESPONSE_WORD_LIMIT ||
        expansion->size > RESPONSE_SIZE_LIMIT)
        fail("response file %s takes this command over the limit of %d files, %d words or %d MiB in all; split the "
             "command",
             path_native(path), RESPONSE_FILE_LIMIT, RESPONSE_WORD_LIMIT, RESPONSE_SIZE_LIMIT / MEBIBYTE);
    if (OS_IS_WINDOWS || !(is_gnu(expansion->tool) || expansion->tool == TOOL_OTHER))
        text = as_microsoft_reads(text);
    strings_add(&expansion->open_files, path);
    add_text(expansion, quoting_of(expansion, path), text);
    expansion->open_files.count--;
}

static const char *host_path(const char *path) {
    const char *found = os_stat(path).kind == OS_MISSING ? file_find_any_case(*path == '/' ? "/" : "", path) : NULL;
    return found && !OS_IS_WINDOWS ? found : path;
}

static void add_words(struct expansion *expansion, struct strings words) {
    LIST_FOR_EACH(word, words) {
        if (**word == '@' && (*word)[1])
            add_file(expansion, host_path(*word + 1));
        else
            strings_add(&expansion->words, *word);
    }
}

/* The variable that comes before the arguments, or after them. */
static const char *variable_name(enum tool tool, bool after) {
    if (tool == TOOL_CL)
        return after ? "_CL_" : "CL";
    if (tool == TOOL_LINK)
        return after ? "_LINK_" : "LINK";
    return NULL;
}

static void add_variable(struct expansion *expansion, bool after) {
    const char *name = variable_name(expansion->tool, after), *value = name ? os_variable(name) : NULL;
    if (value)
        add_text(expansion, own_quoting(expansion->tool), value);
}

/* Removes "--" and the files after it, so that more options can come before them. */
static struct strings take_from_dashes(struct strings *words) {
    size_t options = 0;
    while (options < words->count && !text_equal(words->items[options], "--"))
        options++;
    struct strings files = {0};
    strings_extend(&files, strings_tail(*words, options));
    words->count = options;
    return files;
}

struct strings response_expand(enum tool tool, struct strings words, const char *quoting) {
    struct expansion expansion = {.tool = tool, .quoting = quoting};
    add_variable(&expansion, false);
    add_scope(&expansion, words);
    struct strings files = take_from_dashes(&expansion.words);
    add_variable(&expansion, true);
    strings_extend(&expansion.words, files);
    if (expansion.linker_words.count) {
        strings_add(&expansion.words, "/link");
        expansion.tool = TOOL_LINK;
        add_words(&expansion, expansion.linker_words);
    }
    return expansion.words;
}

struct strings response_variables(enum tool tool) {
    struct strings names = {0};
    for (int after = 0; after < 2; after++) {
        const char *name = variable_name(tool, after);
        if (name && os_variable(name))
            strings_add(&names, name);
    }
    return names;
}

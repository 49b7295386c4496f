#include "wrappers/backends/msvc/reports.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/messages.h"
#include "wrappers/backends/msvc/spelling.h"

#include <string.h>

static const struct {
    const char *option;
    const char *suffix; /* of the file for each source, when the option names a directory */
} kinds[] = {
    {"sourceDependencies:directives", ".json"},
    {"sourceDependencies", ".json"},
    {"scanDependencies", ".module.json"},
    {"experimental:log", ".sarif"},
    {"Fi:", ".i"},
    {"Fi", ".i"},
};

static const char *value_of(const struct invocation *invocation, const char *option) {
    const struct argument *argument = invocation_find(invocation, DIALECT_CL, option);
    return argument && *argument->value != ':' ? text_replace(argument->value, "\\", "/") : NULL;
}

/* The JSON reports keep the source's own suffix in their names. */
static struct strings files_in(const struct invocation *invocation, const char *directory, const char *suffix) {
    struct strings files = {0};
    LIST_FOR_EACH(input, invocation->inputs) {
        const char *name = path_name(*input);
        strings_add(&files, path_join(directory, text_ends(suffix, ".json") ? text_concat(name, suffix)
                                                                            : path_with_suffix(name, suffix)));
    }
    return files;
}

struct strings msvc_reports_of(const struct invocation *invocation, const char *option) {
    const char *value = value_of(invocation, option), *suffix = "";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        suffix = text_equal(kinds[i].option, option) ? kinds[i].suffix : suffix;
    if (!value || text_equal(value, "-"))
        return (struct strings){0};
    if (directory_exists(value))
        return files_in(invocation, value, suffix);
    return text_ends(value, suffix) ? STRINGS(value) : STRINGS(value, text_concat(value, suffix));
}

static bool preprocesses_to_file(const struct invocation *invocation) {
    return text_equal(msvc_flags_given(invocation, "P"), "") || invocation_find(invocation, DIALECT_CL, "P");
}

bool msvc_reports_use_stdout(const struct invocation *invocation) {
    return (invocation->mode == MODE_PREPROCESS && !preprocesses_to_file(invocation)) ||
           text_equal(value_of(invocation, "scanDependencies"), "-") ||
           text_equal(value_of(invocation, "sourceDependencies:directives"), "-");
}

/* `text` is between quotes, in which JSON and C both double a backslash. */
static const char *translate_string(const struct launcher *launcher, const struct invocation *invocation,
                                    const char *text) {
    const char *uri = text_after(text, "file:///");
    if (uri && launcher_has_drive(launcher, uri))
        return text_concat("file://", text_replace(launcher_to_host(launcher, uri), " ", "%20"));
    const char *path = text_replace(text, "\\\\", "/");
    bool has_drive = launcher_has_drive(launcher, path);
    const char *host = launcher_to_host(launcher, path);
    const char *on_disk = has_drive || strstr(text, "\\\\") ? msvc_spelling_on_disk(host) : NULL;
    if (!on_disk && !has_drive)
        return text;
    path = msvc_messages_lasting_path(invocation, on_disk ? on_disk : host);
    return text_escape(path, "\\\"");
}

static const char *translate_strings(const struct launcher *launcher, const struct invocation *invocation,
                                     const char *line) {
    struct buffer result = {0};
    for (const char *start; (start = strchr(line, '"'));) {
        const char *end = ++start;
        while (*end && *end != '"')
            end += *end == '\\' && end[1] ? 2 : 1;
        buffer_add(&result, line, (size_t)(start - line));
        buffer_add_text(&result, translate_string(launcher, invocation, text_copy(start, (size_t)(end - start))));
        buffer_add(&result, end, *end != 0);
        line = end + (*end != 0);
    }
    return text_concat(buffer_text(&result), line);
}

static bool is_line_directive(const char *line) {
    return text_after(line + strspn(line, " \t"), "#line ");
}

const char *msvc_reports_line(const struct launcher *launcher, const struct invocation *invocation, const char *line) {
    bool has_paths = invocation->mode != MODE_PREPROCESS || is_line_directive(line);
    return launcher->wine && has_paths ? translate_strings(launcher, invocation, line) : line;
}

static void translate_file(const struct launcher *launcher, const struct invocation *invocation, const char *path,
                           bool is_source) {
    struct bytes contents = file_exists(path) ? os_map(path) : (struct bytes){0};
    struct buffer result = {0};
    for (size_t at = 0, size; at < contents.size; at += size) {
        const char *start = contents.data + at, *end = memchr(start, '\n', contents.size - at);
        size = end ? (size_t)(end - start) + 1 : contents.size - at;
        const char *line = memchr(start, '"', size) && !memchr(start, 0, size) ? text_copy(start, size) : NULL;
        if (line && (!is_source || is_line_directive(line)))
            buffer_add_text(&result, translate_strings(launcher, invocation, line));
        else
            buffer_add(&result, start, size);
    }
    os_unmap(contents);
    if (result.size)
        file_write(path, buffer_bytes(&result));
}

void msvc_reports_translate(const struct launcher *launcher, const struct invocation *invocation) {
    if (!launcher->wine || !invocation_compiles(invocation))
        return;
    struct strings sources = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct strings files = msvc_reports_of(invocation, kinds[i].option);
        if (text_equal(kinds[i].suffix, ".i"))
            strings_extend(&sources, files);
        else
            LIST_FOR_EACH(file, files)
                translate_file(launcher, invocation, *file, false);
    }
    if (!preprocesses_to_file(invocation))
        return;
    if (!sources.count) /* gcc's -o names the file too */
        sources = invocation->output && !invocation_find(invocation, DIALECT_CL, "P") ? STRINGS(invocation->output)
                                                                                      : files_in(invocation, "", ".i");
    LIST_FOR_EACH(file, sources)
        translate_file(launcher, invocation, *file, true);
}

#include "wrappers/backends/msvc/output.h"

#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/notes.h"
#include "wrappers/base/encoding.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/legacy.h"
#include "wrappers/run/wine/wine.h"

#include <string.h>

enum { REPORT_LIMIT = 64 * MEBIBYTE };

/* A path may hold spaces and parentheses, so it is taken to run to a quote, a colon or the end of the line. */
const char *msvc_output_without_wine(const char *line) {
    struct buffer result = {0};
    bool in_path = false;
    for (const char *at = line; *at; at++) {
        bool starts_word = at == line || strchr(" '\"(=:", at[-1]);
        if (starts_word && text_lower_char(*at) == 'z' && at[1] == ':' && (at[2] == '\\' || at[2] == '/')) {
            in_path = true;
            at += 2;
        } else if (strchr("'\":", *at)) {
            in_path = false;
        }
        if (in_path && at[0] == '\\' && at[1] == '\\') /* escaped, in JSON or after #line */
            at++;
        if (*at != '\r' || at[1] != '\n')
            buffer_add_char(&result, in_path && *at == '\\' ? '/' : *at);
    }
    return buffer_text(&result);
}

/* The same for a message that starts with a relative path, as in lib\n.h(3). */
static const char *message_for_linux(const char *line) {
    size_t size = strcspn(line, "(");
    const char *place = line[size] && memchr(line, '\\', size) ? wine_to_host(text_copy(line, size)) : NULL;
    return msvc_output_without_wine(file_exists(place) ? text_concat(place, line + size) : line);
}

/* cl's JSON lists of dependencies name files too. */
static void translate_reports(const struct invocation *invocation) {
    const char *previous = "";
    LIST_FOR_EACH(argument, *invocation)
        LIST_FOR_EACH(word, argument->words) {
            bool is_report =
                *previous &&
                text_among(previous + 1, "scanDependencies sourceDependencies sourceDependencies:directives");
            const char *report = is_report ? file_try_text(*word, REPORT_LIMIT) : NULL;
            if (report)
                file_write_text(*word, msvc_output_without_wine(report));
            previous = *word;
        }
}

static void add_note(struct msvc_output *output, const char *printed) {
    if (!string_set_add(&output->seen, printed))
        return;
    struct strings files = msvc_note_files(printed);
    if (!files.count)
        output->misread_note = printed;
    LIST_FOR_EACH(file, files)
        includes_add(output->includes, *file);
}

/* C1083 says that a header does not exist, also when only its path is too long. */
static void look_for_header(struct msvc_output *output, const char *message) {
    struct strings pieces = text_split(message, "'\"");
    struct strings directories = strings_tail(output->paths.includes, 0);
    LIST_FOR_EACH(input, output->invocation->inputs)
        strings_add(&directories, path_parent(*input));
    LIST_FOR_EACH(directory, directories) {
        const char *header = pieces.count > 1 ? file_find_any_case(*directory, pieces.items[1]) : NULL;
        if (header && msvc_path_length(header) > MSVC_PATH_LIMIT)
            output->unreachable_header = header;
    }
}

const char *msvc_output_filter(void *context, enum os_stream stream, const char *line) {
    struct msvc_output *output = context;
    if (stream == OS_STDOUT && output->invocation->mode == MODE_PREPROCESS)
        return !OS_IS_WINDOWS && text_after(line, "#line ") ? msvc_output_without_wine(line) : line;
    line = msvc_paths_restore(&output->paths, line);
    const char *printed = output->includes ? msvc_note_path(line) : NULL;
    if (printed) {
        add_note(output, printed);
        return NULL;
    }
    if (text_after(line, "Experimental features are provided") &&
        !msvc_flags_given(output->invocation, "experimental:"))
        output->lines_to_hide = 6;
    if (output->lines_to_hide && stream == OS_STDERR) {
        output->lines_to_hide--;
        return NULL;
    }
    if (strstr(line, " C1083"))
        look_for_header(output, strstr(line, " C1083"));
    output->fatal |= strstr(line, "fatal error LNK") != NULL;
    if (!OS_IS_WINDOWS)
        return message_for_linux(line);
    struct strings readings = encoding_is_utf8(line) ? (struct strings){0} : os_legacy_readings(line);
    return readings.count ? readings.items[0] : line;
}

static void explain_length(const char *path) {
    warn("the path of %s has %zu characters, and Microsoft's tools take at most %d; shorten it, as with Bazel's "
         "--output_user_root=%s",
         path, msvc_path_length(path), MSVC_PATH_LIMIT, OS_IS_WINDOWS ? "C:/b" : "/tmp/b");
}

int msvc_output_finish(void *context, int status) {
    struct msvc_output *output = context;
    /* link exits with its error's number, of which Wine keeps the low eight bits. */
    if (!status && output->fatal)
        status = 1;
    if (status && output->unreachable_header)
        explain_length(output->unreachable_header);
    else if (status && output->paths.too_long.count)
        explain_length(output->paths.too_long.items[0]);
    if (!status && !OS_IS_WINDOWS)
        translate_reports(output->invocation);
    if (status || !output->includes)
        return status;
    if (output->misread_note)
        fail("cannot tell which header cl means by \"%s\", so edits to it would be missed; add the English language "
             "pack in the Visual Studio Installer, and keep headers' paths in ASCII",
             output->misread_note);
    includes_deliver(output->includes);
    return 0;
}

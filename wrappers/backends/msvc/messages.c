#include "wrappers/backends/msvc/messages.h"

#include "support/base/encoding.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/legacy.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/spelling.h"

#include <string.h>

const char *msvc_messages_lasting_path(const struct invocation *invocation, const char *path) {
    const char *inside = msvc_host_is_bazel(invocation) ? path_inside(path, os_working_directory()) : NULL;
    return inside ? inside : path;
}

/* A path may hold spaces and parentheses, so it is taken to run to a quote, a colon or the end of the line. */
static const char *with_host_paths(const struct launcher *launcher, const struct invocation *invocation,
                                   const char *line) {
    struct buffer result = {0};
    for (const char *at = line; *at;) {
        bool starts_word = at == line || strchr(" '\"(=:", at[-1]);
        if (starts_word && launcher_has_drive(launcher, at)) {
            size_t size = strlen("Z:") + strcspn(at + strlen("Z:"), "'\":\r\n");
            bool another_follows = at[size] == ':' && at[size - 2] == ' ';
            size -= another_follows ? strlen(" Z") : 0;
            buffer_add_text(&result,
                            msvc_messages_lasting_path(invocation, launcher_to_host(launcher, text_copy(at, size))));
            at += size;
        } else if (text_equal(at, "\r\n")) {
            at++;
        } else {
            buffer_add_char(&result, *at++);
        }
    }
    return buffer_text(&result);
}

/* Where the place that starts a diagnostic ends: at the "(3)" or "(3,1)" before its colon. */
static const char *end_of_place(const char *line) {
    for (const char *open = line; (open = strchr(open, '(')); open++) {
        size_t size = strspn(open + 1, "0123456789,");
        if (size && (text_after(open + 1 + size, "):") || text_after(open + 1 + size, ") :")))
            return open;
    }
    return NULL;
}

static const char *in_utf8(const char *text) {
    struct strings readings = encoding_is_utf8(text) ? (struct strings){0} : os_legacy_readings(text);
    return readings.count ? readings.items[0] : text;
}

/* Puts back the letters that the code page lacked, in the names of the inputs and the output. */
static const char *with_lost_letters(const struct invocation *invocation, const char *line) {
    if (!invocation || !strchr(line, '?'))
        return line;
    struct strings paths = strings_from(invocation->inputs.items, invocation->inputs.count);
    strings_add(&paths, invocation->output ? invocation->output : "");
    LIST_FOR_EACH(path, paths) {
        const char *name = path_name(*path);
        for (const char *at = line; *at && !encoding_is_ascii(name); at++) {
            const char *end = msvc_spelling_after(at, name, CODE_PAGE_SINGLE_BYTE);
            if (end && memchr(at, '?', (size_t)(end - at)))
                return text_format("%s%s%s", in_utf8(text_copy(line, (size_t)(at - line))), name, in_utf8(end));
        }
    }
    return line;
}

const char *msvc_messages_line(const struct launcher *launcher, const struct invocation *invocation, const char *line) {
    const char *rest = end_of_place(line), *place = rest ? text_copy(line, (size_t)(rest - line)) : "";
    bool needs_search = rest && (launcher->wine || strchr(place, '?') || !encoding_is_ascii(place));
    struct strings files = needs_search ? msvc_spelling_files(launcher, place) : (struct strings){0};
    if (files.count == 1) {
        place = path_native(launcher->wine ? msvc_messages_lasting_path(invocation, files.items[0]) : files.items[0]);
        line = rest;
    } else {
        place = "";
    }
    line = in_utf8(with_lost_letters(invocation, line));
    return text_concat(place, launcher->wine ? with_host_paths(launcher, invocation, line) : line);
}

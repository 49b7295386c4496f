#include "wrappers/backends/resource_text.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

enum { SCRIPT_LIMIT = 64 * MEBIBYTE };

const char *resource_text_find(const struct resource_text *text, const char *beside, const char *name) {
    struct strings folders = STRINGS(path_parent(beside));
    strings_extend(&folders, text->folders);
    LIST_FOR_EACH(folder, folders) {
        const char *path = path_join(*folder, text_replace(name, "\\", "/"));
        if (file_exists(path))
            return path;
    }
    return NULL;
}

/* What follows "#NAME" on the line, or "". */
static const char *directive(const char *line, const char *name) {
    const char *rest = text_after(text_trim(line), "#");
    rest = rest ? text_after(text_trim(rest), name) : NULL;
    return rest ? text_trim(rest) : "";
}

static const char *declared_code_page(const char *line) {
    const char *rest = text_after(directive(line, "pragma"), "code_page");
    struct strings words = text_split(rest, "() \t");
    return !words.count ? NULL : text_equal_any_case(*words.items, "default") ? WESTERN_PAGE : *words.items;
}

/* What stands between the line's quotes. `in_comment` carries a comment over to the next line. */
static const char *quoted_part(const char *line, bool *in_comment) {
    struct buffer quoted = {0};
    for (bool in_string = false; *line && (in_string || *in_comment || !text_after(line, "//")); line++) {
        if (!in_string && text_after(line, *in_comment ? "*/" : "/*")) {
            *in_comment = !*in_comment;
            line++;
        } else if (!*in_comment && *line == '"') {
            in_string = !in_string;
        } else if (in_string) {
            buffer_add_char(&quoted, *line);
        }
    }
    return buffer_text(&quoted);
}

/* The line in UTF-8, as far as that can be had. */
static const char *convert(struct resource_text *text, const char *line, const char *quoted, const char *page,
                           const char *place) {
    if (text_equal(page, WESTERN_PAGE)) {
        text->has_western = true;
        return encoding_from_western(line);
    }
    if (!text_equal(page, UTF8_PAGE) && !text->other_place)
        text->other_place = text_format("%s, in code page %s", place, page);
    if (text_equal(page, UTF8_PAGE) && !encoding_is_utf8(quoted))
        fail("%s has a string that is not UTF-8; save the file as UTF-8, or put its code page before that line, as in "
             "#pragma code_page(1252)",
             place);
    text->has_unicode |= text_equal(page, UTF8_PAGE);
    return line;
}

/* Like rc, it obeys a pragma whatever #if stands around it. */
static void read_file(struct resource_text *text, const char *path, struct string_set *seen) {
    if (!file_exists(path) || !string_set_add(seen, path_absolute(path)))
        return;
    struct bytes bytes = file_read(path, "the resource script", SCRIPT_LIMIT);
    struct resource_file file = {path, encoding_decode(bytes), .is_wide = memchr(bytes.data, 0, bytes.size) != NULL};
    bool is_unicode = file.is_wide || text_after(bytes.data, "\xEF\xBB\xBF"), in_comment = false;
    struct strings lines = text_lines(file.text);
    LIST_FOR_EACH(line, lines) {
        if (declared_code_page(*line))
            text->code_page = declared_code_page(*line);
        const char *quoted = quoted_part(*line, &in_comment);
        struct strings names = text_split(directive(*line, "include"), "\"<>");
        const char *included = names.count ? resource_text_find(text, path, *names.items) : NULL;
        if (included)
            read_file(text, included, seen);
        else if (!encoding_is_ascii(quoted))
            *line = convert(text, *line, quoted, is_unicode ? UTF8_PAGE : text->code_page,
                            text_format("%s(%d)", path_native(path), (int)(line - lines.items) + 1));
    }
    file.utf8 = strings_join(lines, "\n");
    LIST_ADD(text, file);
}

struct resource_text resource_text_read(const char *script, struct strings folders, const char *code_page) {
    struct resource_text text = {.folders = folders, .code_page = code_page};
    read_file(&text, script, &(struct string_set){0});
    return text;
}

#include "toolchains/write/template.h"

#include "support/base/buffer.h"
#include "support/base/text.h"

#include <string.h>

const char *template_text(const char *name) {
    for (const struct template_file *file = template_files; file->name; file++)
        if (text_equal(file->name, name))
            return file->text;
    fail("internal error: there is no template %s", name);
}

static const char *value_of(const char *key, struct strings values, const char *name) {
    for (size_t i = 0; i + 1 < values.count; i += 2)
        if (text_equal(values.items[i], key))
            return values.items[i + 1];
    fail("internal error: the template %s has no value for %s", name, key);
}

const char *template_fill(const char *name, struct strings values) {
    const char *text = template_text(name);
    struct buffer filled = {0};
    for (const char *start, *end; (start = strstr(text, "{{")) && (end = strstr(start, "}}")); text = end + 2) {
        buffer_add(&filled, text, (size_t)(start - text));
        buffer_add_text(&filled, value_of(text_copy(start + 2, (size_t)(end - start - 2)), values, name));
    }
    buffer_add_text(&filled, text);
    return buffer_text(&filled);
}

const struct json *template_literal(const char *starlark) {
    struct strings lines = text_lines(strstr(starlark, " = ") + strlen(" = "));
    struct buffer json = {0};
    LIST_FOR_EACH(line, lines) {
        const char *text = text_trim(*line);
        if ((*text == ']' || *text == '}') && json.size && json.data[json.size - 1] == ',')
            json.size--;
        buffer_add_text(&json, *text == '#' ? "" : text);
    }
    const struct json *value = json_parse(buffer_text(&json));
    if (!value)
        fail("internal error: a template's table is not a plain literal");
    return value;
}

const char *template_starlark_string(const char *text) {
    const char *escaped = text_escape(text, "\\\"");
    return text_format("\"%s\"", text_replace(text_replace(escaped, "\n", "\\n"), "\r", "\\r"));
}

const char *template_starlark_list(struct strings texts) {
    struct strings quoted = {0};
    LIST_FOR_EACH(text, texts)
        strings_add(&quoted, template_starlark_string(*text));
    return text_format("[%s]", strings_join(quoted, ", "));
}

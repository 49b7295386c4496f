#include "support/formats/json_writer.h"

#include "support/base/encoding.h"
#include "support/base/text.h"

const char *json_quote(const char *text) {
    struct buffer quoted = {0};
    buffer_add_char(&quoted, '"');
    while (*text) {
        uint32_t character = encoding_next(&text);
        if (character == '"' || character == '\\')
            buffer_add_char(&quoted, '\\');
        if (character < ' ')
            buffer_format(&quoted, "\\u%04x", (unsigned)character);
        else
            encoding_add_utf8(&quoted, character);
    }
    buffer_add_char(&quoted, '"');
    return buffer_text(&quoted);
}

static void new_line(struct json_writer *writer) {
    buffer_add_char(&writer->text, '\n');
    for (unsigned i = 0; i < writer->depth; i++)
        buffer_add_text(&writer->text, "  ");
}

void json_literal(struct json_writer *writer, const char *key, const char *literal) {
    if (writer->after_value)
        buffer_add_char(&writer->text, ',');
    if (writer->depth)
        new_line(writer);
    if (key)
        buffer_format(&writer->text, "%s: ", json_quote(key));
    buffer_add_text(&writer->text, literal);
    writer->after_value = true;
}

void json_open(struct json_writer *writer, const char *key, char bracket) {
    json_literal(writer, key, (const char[]){bracket, 0});
    writer->depth++;
    writer->after_value = false;
}

void json_close(struct json_writer *writer, char bracket) {
    writer->depth--;
    if (writer->after_value)
        new_line(writer);
    buffer_add_char(&writer->text, bracket);
    writer->after_value = true;
    if (!writer->depth)
        new_line(writer);
}

void json_strings(struct json_writer *writer, const char *key, struct strings values) {
    json_open(writer, key, '[');
    LIST_FOR_EACH(value, values)
        json_string(writer, NULL, *value);
    json_close(writer, ']');
}

void json_number(struct json_writer *writer, const char *key, long long value) {
    json_literal(writer, key, text_format("%lld", value));
}

void json_boolean(struct json_writer *writer, const char *key, bool value) {
    json_literal(writer, key, value ? "true" : "false");
}

/* Writes indented JSON. `key` is NULL for the top value and inside an array. A zeroed writer is ready. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

struct json_writer {
    struct buffer text; /* ends with a line break once the top value is closed */
    unsigned depth;
    bool after_value;
};

/* `bracket` is '{' or '[', and '}' or ']'. */
void json_open(struct json_writer *writer, const char *key, char bracket);
void json_close(struct json_writer *writer, char bracket);

/* `text` as a JSON string, always valid UTF-8. */
const char *json_quote(const char *text);

/* A value that is JSON already. */
void json_literal(struct json_writer *writer, const char *key, const char *literal);

/* A NULL `value` is written as null. It is inline because jansson exports a function of this name. */
static inline void json_string(struct json_writer *writer, const char *key, const char *value) {
    json_literal(writer, key, value ? json_quote(value) : "null");
}

void json_strings(struct json_writer *writer, const char *key, struct strings values);
void json_number(struct json_writer *writer, const char *key, long long value);
void json_boolean(struct json_writer *writer, const char *key, bool value);

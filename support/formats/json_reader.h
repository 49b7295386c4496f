/* Reads JSON (RFC 8259) with jansson. Every function takes NULL as a value that is absent. */
#pragma once
#include "support/base/list.h"
#include "support/base/strings.h"

enum json_kind { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

struct json {
    enum json_kind kind;
    const char *key;      /* of a member of an object; otherwise NULL */
    const char *text;     /* a string's contents, or a number or boolean as text; otherwise NULL */
    LIST_OF(struct json); /* the elements or members, in order */
};

/* NULL unless `text` is one well-formed value in UTF-8, without an escaped NUL or an integer beyond 64 bits. */
const struct json *json_parse(const char *text);

/* The last member with this key, or NULL. */
const struct json *json_member(const struct json *object, const char *key);
/* That member's `text`, or NULL. */
const char *json_member_text(const struct json *object, const char *key);

/* The elements of an array that have a `text`. */
struct strings json_texts(const struct json *array);

/* Reads JSON (RFC 8259), nested at most JSON_DEPTH_LIMIT deep. Every function takes NULL as a value that is absent. */
#pragma once
#include "support/base/list.h"

enum { JSON_DEPTH_LIMIT = 100 };

enum json_kind { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

struct json {
    enum json_kind kind;
    const char *key;      /* of a member of an object; otherwise NULL */
    const char *text;     /* a string's contents, or a number or boolean as written; otherwise NULL */
    LIST_OF(struct json); /* the elements or members, in order */
};

/* NULL unless `text` is one well-formed value. An escaped NUL or lone surrogate becomes U+FFFD. */
const struct json *json_parse(const char *text);

/* The last member with this key, or NULL. */
const struct json *json_member(const struct json *object, const char *key);
/* That member's `text`, or NULL. */
const char *json_member_text(const struct json *object, const char *key);

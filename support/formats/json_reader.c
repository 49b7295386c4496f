#include "support/formats/json_reader.h"

#include "support/base/text.h"

/* jansson has these names for its own kinds. */
#define JSON_OBJECT JANSSON_OBJECT
#define JSON_ARRAY JANSSON_ARRAY
#define JSON_STRING JANSSON_STRING
#define JSON_NULL JANSSON_NULL
#include <jansson.h>
#undef JSON_OBJECT
#undef JSON_ARRAY
#undef JSON_STRING
#undef JSON_NULL

static struct json convert(const char *key, json_t *value);

static struct json convert_items(enum json_kind kind, json_t *value) {
    size_t count = json_object_size(value) + json_array_size(value);
    struct json parent = {.kind = kind, .items = arena_allocate(count * sizeof parent), .capacity = count};
    for (void *member = json_object_iter(value); member; member = json_object_iter_next(value, member))
        LIST_ADD(&parent, convert(json_object_iter_key(member), json_object_iter_value(member)));
    for (size_t i = 0; i < json_array_size(value); i++)
        LIST_ADD(&parent, convert(NULL, json_array_get(value, i)));
    return parent;
}

static struct json convert(const char *key, json_t *value) {
    struct json result = {.kind = JSON_NULL};
    json_type type = json_typeof(value);
    if (type == JANSSON_OBJECT || type == JANSSON_ARRAY)
        result = convert_items(type == JANSSON_OBJECT ? JSON_OBJECT : JSON_ARRAY, value);
    else if (type == JANSSON_STRING)
        result = (struct json){JSON_STRING, .text = text_copy(json_string_value(value), json_string_length(value))};
    else if (type == JSON_INTEGER)
        result = (struct json){JSON_NUMBER, .text = text_format("%lld", (long long)json_integer_value(value))};
    else if (type == JSON_REAL)
        result = (struct json){JSON_NUMBER, .text = text_format("%.15g", json_real_value(value))};
    else if (type == JSON_TRUE || type == JSON_FALSE)
        result = (struct json){JSON_BOOLEAN, .text = type == JSON_TRUE ? "true" : "false"};
    result.key = key ? text_concat(key, "") : NULL;
    return result;
}

const struct json *json_parse(const char *text) {
    json_t *parsed = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (!parsed)
        return NULL;
    struct json *value = arena_allocate(sizeof *value);
    *value = convert(NULL, parsed);
    json_decref(parsed);
    return value;
}

const struct json *json_member(const struct json *object, const char *key) {
    for (size_t i = object ? object->count : 0; i > 0; i--)
        if (text_equal(object->items[i - 1].key, key))
            return &object->items[i - 1];
    return NULL;
}

const char *json_member_text(const struct json *object, const char *key) {
    const struct json *member = json_member(object, key);
    return member ? member->text : NULL;
}

struct strings json_texts(const struct json *array) {
    struct strings texts = {0};
    for (size_t i = 0; array && i < array->count; i++)
        if (array->items[i].text)
            strings_add(&texts, array->items[i].text);
    return texts;
}

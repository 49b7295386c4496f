#include "support/formats/json_reader.h"

#include "support/base/encoding.h"
#include "support/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_BITS = 0x3FF, REPLACEMENT = 0xFFFD };

static void skip_space(const char **at) {
    *at += strspn(*at, " \t\r\n");
}

static bool take(const char **at, const char *word) {
    const char *rest = text_after(*at, word);
    if (rest)
        *at = rest;
    return rest != NULL;
}

static bool take_mark(const char **at, const char *mark) {
    skip_space(at);
    return take(at, mark);
}

static bool take_digits(const char **at) {
    size_t count = strspn(*at, "0123456789");
    *at += count;
    return count > 0;
}

static bool take_number(const char **at) {
    take(at, "-");
    if (!take(at, "0") && !take_digits(at))
        return false;
    if (take(at, ".") && !take_digits(at))
        return false;
    if (!take(at, "e") && !take(at, "E"))
        return true;
    if (!take(at, "+"))
        take(at, "-");
    return take_digits(at);
}

static bool take_code_unit(const char **at, uint32_t *unit) {
    char digits[5] = {0};
    if (!take(at, "\\u"))
        return false;
    for (size_t i = 0; i < 4; i++, ++*at) {
        if (!**at || !strchr("0123456789abcdefABCDEF", **at))
            return false;
        digits[i] = **at;
    }
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t half) {
    return (unit & ~(uint32_t)SURROGATE_BITS) == half;
}

static bool take_escape(const char **at, struct buffer *text) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = (*at)[1] ? strchr(letters, (*at)[1]) : NULL;
    if (letter) {
        buffer_add_char(text, meanings[letter - letters]);
        *at += 2;
        return true;
    }
    uint32_t character = 0, low = 0;
    if (!take_code_unit(at, &character))
        return false;
    const char *next = *at;
    if (is_surrogate(character, HIGH_SURROGATE) && take_code_unit(&next, &low) && is_surrogate(low, LOW_SURROGATE)) {
        character = 0x10000 + ((character & SURROGATE_BITS) << 10) + (low & SURROGATE_BITS);
        *at = next;
    } else if (!character || is_surrogate(character, HIGH_SURROGATE) || is_surrogate(character, LOW_SURROGATE)) {
        character = REPLACEMENT;
    }
    encoding_add_utf8(text, character);
    return true;
}

static const char *take_string(const char **at) {
    struct buffer text = {0};
    if (!take_mark(at, "\""))
        return NULL;
    while (!take(at, "\"")) {
        if ((unsigned char)**at < ' ')
            return NULL;
        if (**at != '\\')
            buffer_add_char(&text, *(*at)++);
        else if (!take_escape(at, &text))
            return NULL;
    }
    return buffer_text(&text);
}

static bool take_value(const char **at, struct json *value, unsigned depth);

static bool take_items(const char **at, struct json *parent, enum json_kind kind, unsigned depth) {
    const char *closing = kind == JSON_OBJECT ? "}" : "]";
    parent->kind = kind;
    if (depth == JSON_DEPTH_LIMIT)
        return false;
    if (take_mark(at, closing))
        return true;
    do {
        struct json item = {0};
        if (kind == JSON_OBJECT && !((item.key = take_string(at)) && take_mark(at, ":")))
            return false;
        if (!take_value(at, &item, depth + 1))
            return false;
        LIST_ADD(parent, item);
    } while (take_mark(at, ","));
    return take_mark(at, closing);
}

static bool take_value(const char **at, struct json *value, unsigned depth) {
    if (take_mark(at, "{"))
        return take_items(at, value, JSON_OBJECT, depth);
    if (take(at, "["))
        return take_items(at, value, JSON_ARRAY, depth);
    if (take(at, "null"))
        return true;
    if (**at == '"') {
        value->kind = JSON_STRING;
        value->text = take_string(at);
        return value->text != NULL;
    }
    const char *start = *at;
    value->kind = take(at, "true") || take(at, "false") ? JSON_BOOLEAN : JSON_NUMBER;
    if (value->kind == JSON_NUMBER && !take_number(at))
        return false;
    value->text = text_copy(start, (size_t)(*at - start));
    return true;
}

const struct json *json_parse(const char *text) {
    struct json *value = arena_allocate(sizeof *value);
    if (!text || !take_value(&text, value, 0))
        return NULL;
    skip_space(&text);
    return *text ? NULL : value;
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

#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "tests/unit/unit.h"

UNIT_TEST(reads_nested_values) {
    const struct json *value = json_parse(" {\"a\": [1, -2.5e+3, true, null, {}], \"b\": {\"c\": \"C:\\\\x\"}}\r\n");
    const struct json *array = json_member(value, "a");
    ck_assert_uint_eq(array->count, 5);
    ck_assert_str_eq(array->items[1].text, "-2500");
    ck_assert_int_eq(array->items[2].kind, JSON_BOOLEAN);
    ck_assert_int_eq(array->items[3].kind, JSON_NULL);
    ck_assert_str_eq(json_member_text(json_member(value, "b"), "c"), "C:\\x");
    ck_assert_ptr_null(json_member_text(json_member(value, "absent"), "c"));
}

UNIT_TEST(decodes_escapes) {
    ck_assert_str_eq(json_parse("\"\\u00eb\\ud83d\\ude00\\n\"")->text, "ë😀\n");
}

static const char *const malformed[] = {"",        "[1,]", "{\"a\"}",     "{1:2}",   "\"a",       "\"\\",
                                        "\"\\x\"", "01",   "1.",          "-",       "\"\\u12\"", "\"a\nb\"",
                                        "[] []",   "nul",  "\"\\u0000\"", "\"\xEB\""};

UNIT_LOOP_TEST(rejects_malformed_text, COUNT_OF(malformed)) {
    ck_assert_ptr_null(json_parse(malformed[_i]));
}

UNIT_TEST(limits_depth) {
    enum { DEPTH = 100000 };
    char *text = arena_allocate(2 * DEPTH + 1);
    for (size_t i = 0; i < DEPTH; i++)
        text[i] = '[', text[DEPTH + i] = ']';
    ck_assert_ptr_null(json_parse(text));
}

#include "commands/diff/compare.h"
#include "commands/diff/traces.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"

static const struct {
    const char *text;
    enum cause cause;
    const char *trace; /* NULL for none of any cause */
} traces[] = {
    {"built Jan  2 2026.", CAUSE_TIMESTAMP, "Jan  2 2026"},
    {"\"Fri Dec 25 06:24:50 2026\"", CAUSE_TIMESTAMP, "Fri Dec 25 06:24:50 2026"},
    {".file 1 \"k.cu\", 1798178946, 90", CAUSE_TIMESTAMP, "1798178946"},
    {"in C:\\Program Files\\x\\a.h now", CAUSE_PATH, "C:\\Program Files\\x\\a.h"},
    {"/home/Zo\xC3\xAB/src -O2", CAUSE_PATH, "/home/Zo\xC3\xAB/src"},
    {"../lib/a.c /nologo", CAUSE_PATH, "../lib/a.c"},
    {"/tmp/ccA1b2C3.o", CAUSE_TEMPORARY_NAME, "ccA1b2C3.o"},
    {"?v@?A0x1F2E3D4C@@3HA", CAUSE_TEMPORARY_NAME, "?v@?A0x1F2E3D4C@@3HA"},
    {"/nologo /O2 x/y A\\A] 17981789461 success.o", CAUSE_PATH, NULL},
};

UNIT_LOOP_TEST(finds_traces, COUNT_OF(traces)) {
    struct traces found = traces_find(bytes_of_text(traces[_i].text), NULL);
    if (traces[_i].trace)
        unit_assert_strings(found.found[traces[_i].cause], STRINGS(traces[_i].trace));
    else
        ck_assert_uint_eq(found.seen.count, 0);
}

static const char library[] = "!<arch>\n"
                              "//              0           0     0     0       8         `\nlong.o/\n"
                              "/0              17          0     0     644     15        `\n/a/b/c 10:00:00\n";

UNIT_LOOP_TEST(any_changed_byte_is_a_difference, 2) {
    struct bytes whole = bytes_of_text(library);
    uint64_t budget = _i ? COMPARE_BUDGET : 0;
    ck_assert_uint_eq(compare_files(whole, whole, budget).count, 0);
    for (size_t at = 0; at < whole.size; at++) {
        char *changed = text_copy(whole.data, whole.size);
        changed[at] ^= 1;
        ck_assert_uint_gt(compare_files(whole, (struct bytes){changed, whole.size}, budget).count, 0);
        ck_assert_uint_gt(compare_files(whole, (struct bytes){whole.data, at}, budget).count, 0);
    }
}

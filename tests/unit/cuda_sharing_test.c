#include "support/base/file.h"
#include "support/base/path.h"
#include "support/os/cores.h"
#include "support/os/thread.h"
#include "tests/unit/unit.h"
#include "wrappers/backends/cuda/source_text.h"

static const struct {
    const char *text, *code;
} texts[] = {
    {"a; // one\r\nb; /* two */ \n// three\n", "a;\nb;"},
    {"a/**/b", "a b"},
    {"\"http://x\" '\"' // y", "\"http://x\" '\"'"},
    {"\"\\\"//\" x", "\"\\\"//\" x"},
    {"R\"x(\")//)x\" // y", "R\"x(\")//)x\""},
    {"1'000 // it's\nb", "1'000\nb"},
    {"// one \\\nhidden\nb", " \\\n\nb"},
    {"a /* one\ntwo */ b", "a  \\\n b"},
    {"#error don't\nb /* open", "#error don't\nb /* open"},
};

UNIT_LOOP_TEST(only_comments_are_removed, COUNT_OF(texts)) {
    ck_assert_str_eq(source_without_comments(texts[_i].text), texts[_i].code);
}

UNIT_TEST(includes_are_found_under_any_condition) {
    struct source_macros macros = {0};
    const char *code =
        "#if 0\n # include \\\n<a/b.h>\n#define C \"c.h\"\n#include C\n#include D\nputs(\"d.h\");\n#endif";
    unit_assert_strings(source_named_files(code, &macros), STRINGS("a/b.h", "c.h"));
    ck_assert(!source_assembles_names(&macros));
    source_named_files("#define D <ROOT/d.h>", &macros);
    ck_assert(source_assembles_names(&macros));
}

UNIT_TEST(no_core_is_claimed_twice) {
    const char *file = path_join(unit_directory(), "nvcc");
    file_write_text(file, "");
    unsigned cores = os_processor_count();
    ck_assert_uint_eq(os_claim_cores(file, 1), 1);
    ck_assert_uint_eq(os_claim_cores(file, cores), cores - 1);
    ck_assert_uint_eq(os_claim_cores(file, 1), 0);
}

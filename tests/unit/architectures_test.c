#include "wrappers/backends/cuda/architectures.h"

#include "support/base/text.h"
#include "tests/unit/unit.h"

static const struct {
    const char *text, *ptx, *expected;
} lists[] = {
    {"7.5", "none", "sm_75"},
    {"8.0, 75;SM_86 sm_80", "none", "sm_75,sm_80,sm_86"},
    {"\"10.0,12.0,9.0a\"", "each", "compute_90a,compute_100,compute_120"},
    {"7.5,8.0", "newest", "sm_75,compute_80"},
    {"8.0,sm_90a", "newest", "compute_80,sm_90a"},
    {"sm_90a,sm_100f", "newest", "sm_90a,compute_100f"},
    {"sm_35,compute_70,sm_80", "each", "sm_35,compute_70,sm_80"},
    {"8.6+PTX", "none", "compute_86"},
    {"Native,7.5", "none", "sm_75,native"},
    {"", "each", ""},
};

UNIT_LOOP_TEST(lists_are_normalized, COUNT_OF(lists)) {
    struct architectures list = architectures_parse(lists[_i].text, "test");
    architectures_choose_ptx(&list, lists[_i].ptx);
    ck_assert_str_eq(architectures_format(list), lists[_i].expected);
    ck_assert_str_eq(architectures_format(architectures_parse(lists[_i].expected, "test")), lists[_i].expected);
}

static const char *const bad_names[] = {"8", "sm_", "7.55", "7.", "sm_80x", "gfx90a", "99999999999", "-75", "8.0+"};

static void parse(void *text) {
    architectures_parse(text, "--cuda-arch");
}

UNIT_LOOP_TEST(bad_names_are_refused, COUNT_OF(bad_names)) {
    unit_assert_fails(parse, bad_names[_i], text_format("--cuda-arch: '%s' is not", bad_names[_i]));
}

static const char *lacking(const char *text, const char *version) {
    return architectures_lacking(architectures_parse(text, "test"), "75 90 100", version);
}

UNIT_TEST(what_nvcc_lacks_is_named) {
    ck_assert_ptr_null(lacking("7.5,sm_90a,sm_100f,native", "12.9.86"));
    ck_assert_str_eq(lacking("7.5,10.1", "13.0"),
                     "the nvcc of CUDA 13.0 cannot compile for sm_101; it has sm_75, sm_90, sm_100");
    ck_assert_ptr_nonnull(lacking("sm_75a", "12.9"));
    ck_assert_ptr_nonnull(lacking("sm_100f", "12.8.93"));
}

UNIT_TEST(sm_21_pairs_with_compute_20) {
    unit_assert_strings(architectures_nvcc_flags(architectures_parse("2.1+PTX", "test")),
                        STRINGS("-gencode=arch=compute_20,code=sm_21", "-gencode=arch=compute_20,code=compute_20"));
}

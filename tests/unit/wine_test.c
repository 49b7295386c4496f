#include "tests/unit/unit.h"
#include "wrappers/run/wine/wine.h"

UNIT_TEST(converts_paths) {
    ck_assert_str_eq(wine_to_windows("a b/c"), "a b\\c");
    ck_assert_str_eq(wine_to_host("a b\\c"), "a b/c");
    ck_assert_str_eq(wine_to_windows_list(STRINGS("/a", "b/c")), OS_IS_WINDOWS ? "\\a;b\\c" : "Z:\\a;b\\c");
    ck_assert_str_eq(wine_to_host("z:\\Sdk/inc\\n.h"), OS_IS_WINDOWS ? "z:/Sdk/inc/n.h" : "/Sdk/inc/n.h");
    ck_assert_str_eq(wine_to_host("\\\\?\\Z:\\a"), OS_IS_WINDOWS ? "Z:/a" : "/a");
}

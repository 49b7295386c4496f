#include "tests/unit/unit.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/wine.h"

UNIT_TEST(converts_paths) {
    ck_assert_str_eq(wine_to_windows("a b/c"), "a b\\c");
    ck_assert_str_eq(wine_to_host("a b\\c"), "a b/c");
    ck_assert_str_eq(wine_to_windows_list(STRINGS("/a", "b/c")), OS_IS_WINDOWS ? "\\a;b\\c" : "Z:\\a;b\\c");
    ck_assert_str_eq(wine_to_host("z:\\Sdk/inc\\n.h"), OS_IS_WINDOWS ? "z:/Sdk/inc/n.h" : "/Sdk/inc/n.h");
    ck_assert_str_eq(wine_to_host("\\\\?\\Z:\\a"), OS_IS_WINDOWS ? "Z:/a" : "/a");
}

#ifndef _WIN32
static const struct {
    enum launcher_view view;
    const char *host, *seen;
} directories[] = {
    {VIEW_SHORT, "/absent/a b", "Z:\\absent\\a b"},
    {VIEW_SHORT, "/absent/a=b", "W:\\-\\-\\-"},
    {VIEW_REAL, "/absent/dot./b", "W:\\-\\-\\-\\-"},
    {VIEW_SHORT, "/absent/execroot/_main", "W:\\-\\-"},
    {VIEW_FIXED, "/absent/execroot/_main", "W:\\-\\-"},
    {VIEW_FIXED, "/absent", "W:\\-\\-\\-\\-\\-\\-\\-\\-\\-\\-\\-\\-"},
    {VIEW_FIXED, "/", "Z:\\"},
};

UNIT_TEST(names_the_working_directory) {
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        const struct launcher *launcher = launcher_new(NULL, true, directories[i].view, directories[i].host);
        ck_assert_str_eq(launcher->directory, directories[i].seen);
        ck_assert_str_eq(launcher_to_host(launcher, launcher->directory), directories[i].host);
    }
}

UNIT_TEST(converts_paths_on_other_drives) {
    struct launcher *launcher = launcher_new(NULL, true, VIEW_SHORT, "/absent/a=b/c");
    ck_assert(launcher_add_drive(launcher, "/far"));
    static const char *const pairs[][2] = {
        {"/absent/a=b/c/n.h", "W:\\-\\-\\-\\-\\n.h"},
        {"/absent/a=b/cd", "W:\\-\\-\\-\\cd"},
        {"/absent/n.h", "Z:\\absent\\n.h"},
        {"/far/n.h", "E:\\n.h"},
        {"../n.h", "../n.h"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ck_assert_str_eq(launcher_to_tool(launcher, pairs[i][0]), pairs[i][1]);
        ck_assert_str_eq(launcher_to_host(launcher, pairs[i][1]), pairs[i][0]);
    }
    ck_assert_str_eq(launcher_to_host(launcher, "w:\\-\\-\\-\\-\\..\\-x"), "/absent/a=b/-x");
    ck_assert_str_eq(launcher_to_host(launcher, "W:/usr/n.h"), "/usr/n.h");
    ck_assert(!launcher_has_drive(launcher, "F:\\"));
}
#endif

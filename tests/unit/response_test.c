#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "wrappers/options/response.h"
#include "wrappers/run/includes.h"

static struct strings expand(enum tool tool, const char *name, struct bytes contents) {
    const char *path = path_join(unit_directory(), name);
    file_write(path, contents);
    return response_expand(tool, STRINGS(text_concat("@", path)), "auto");
}

static struct strings expand_text(enum tool tool, const char *name, const char *text) {
    return expand(tool, name, bytes_of_text(text));
}

UNIT_TEST(bazels_compile_parameters_are_gcc_escaped_or_shell_quoted) {
    struct strings expected = STRINGS("/DTAG=\"red fox\"", "", "/Ia\\b", "/DQ='");
    unit_assert_strings(expand_text(TOOL_CL, "a.obj.params", "/DTAG=\\\"red\\ fox\\\"\n''\n/Ia\\\\b\n/DQ=\\'\n"),
                        expected);
    unit_assert_strings(
        expand_text(TOOL_CL, "a.obj.params", "'/DTAG=\"red fox\"'\r\n''\r\n'/Ia\\b'\r\n'/DQ='\\'''\r\n"), expected);
}

UNIT_TEST(bazels_compile_parameters_may_also_be_written_by_hand) {
    unit_assert_strings(expand_text(TOOL_CL, "a.obj.params", "/c \n/I inc\\sub\n"), STRINGS("/c", "/I", "inc\\sub"));
}

static const char *const link_lines[][2] = {
    {"/OUT:my dir\\a.exe", "/OUT:my dir\\a.exe"},
    {"/OUT:a b.lib", "/OUT:a b.lib"},
    {"/OUT:\"a b.exe\"", "/OUT:a b.exe"},
    {"/LIBPATH:\"sub dir\\\"", "/LIBPATH:sub dir\\"},
    {"/LIBPATH:sub dir", "/LIBPATH:sub dir"},
    {"it's b.obj", "it's b.obj"},
    {"my own.lib", "my own.lib"},
    {"/DEBUG ", "/DEBUG"},
    {"-DEFAULTLIB:advapi32.lib user32.lib", "-DEFAULTLIB:advapi32.lib|user32.lib"},
    {"/OUT:a.exe /DEBUG", "/OUT:a.exe|/DEBUG"},
    {"/MANIFESTUAC:level='asInvoker' uiAccess='false'", "/MANIFESTUAC:level='asInvoker' uiAccess='false'"},
};

UNIT_LOOP_TEST(a_line_of_link_parameters_is_one_file_or_what_link_reads, COUNT_OF(link_lines)) {
    ck_assert_str_eq(strings_join(expand_text(TOOL_LINK, "a.exe-2.params", link_lines[_i][0]), "|"), link_lines[_i][1]);
}

UNIT_TEST(ccs_link_parameters_are_literal) {
    unit_assert_strings(expand_text(TOOL_CC, "a-0.params", "a b.o\n"), STRINGS("a b.o"));
    unit_assert_strings(expand_text(TOOL_CC, "a.o.params", "a\\ b.c\n"), STRINGS("a b.c"));
}

UNIT_TEST(other_files_follow_the_tools_own_rules) {
    unit_assert_strings(expand_text(TOOL_CL, "a.rsp", "\"/ID:\\my inc\\\\\" /DK=2\r\n\"\" 'a"),
                        STRINGS("/ID:\\my inc\\", "/DK=2", "", "'a"));
    unit_assert_strings(expand_text(TOOL_CC, "a.rsp", "'a b' c\\ d"), STRINGS("a b", "c d"));
    unit_assert_strings(expand_text(TOOL_LIB, "a.rsp", "/OUT:a;b.lib \"c d\\\" \"e\"\"f\""),
                        STRINGS("/OUT:a;b.lib", "c d\\", "ef"));
    unit_assert_strings(expand_text(TOOL_CL, "a.rsp", "/I\xE9\x80 \"a\"\"b c\x1A d"), STRINGS("/Ié€", "a\"b", "c"));
    unit_assert_strings(expand_text(TOOL_CL, "a.rsp", "/link /DEBUG\na.c"), STRINGS("a.c", "/link", "/DEBUG"));
}

UNIT_TEST(utf16_is_read) {
    unit_assert_strings(expand(TOOL_CL, "a.rsp", (struct bytes){"\xFF\xFE/\0c\0 \0a\0.\0c\0", 14}),
                        STRINGS("/c", "a.c"));
}

UNIT_TEST(a_trailing_backslash_does_not_swallow_the_next_argument) {
    ck_assert_str_eq(quoting_join(QUOTING_WINDOWS, STRINGS("/ID:\\my inc\\", "/DK=2", ""), " "),
                     "\"/ID:\\my inc\\\\\" /DK=2 \"\"");
}

static void expand_path(void *path) {
    response_expand(TOOL_CC, STRINGS(text_concat("@", path)), "lines");
}

UNIT_TEST(loops_depth_and_missing_files_are_refused) {
    const char *directory = unit_directory();
    for (int i = 0; i <= RESPONSE_DEPTH_LIMIT; i++)
        file_write_text(text_format("%s/%d", directory, i), text_format("@%s/%d", directory, i + 1));
    unit_assert_fails(expand_path, path_join(directory, "0"), "nested more than 32 deep");
    unit_assert_fails(expand_path, path_join(directory, "30"), "cannot read response file");
    file_write_text(path_join(directory, "33"), text_format("@%s/./31", directory));
    unit_assert_fails(expand_path, path_join(directory, "30"), "includes itself");
}

UNIT_TEST(too_many_words_or_empty_lines_are_refused) {
    const char *path = path_join(unit_directory(), "many");
    struct strings pieces = STRINGS("a ", "\n", "\r\n");
    LIST_FOR_EACH(piece, pieces) {
        struct buffer text = {0};
        for (int i = 0; i < RESPONSE_WORD_LIMIT + 2; i++)
            buffer_add_text(&text, *piece);
        file_write_text(path, buffer_text(&text));
        unit_assert_fails(expand_path, path, "500000 words");
    }
}

UNIT_TEST(makefiles_keep_spaces_and_windows_paths) {
    const char *text = "C:\\o\\a.obj : a.c \\\r\n  my\\ dir/a$$.h C:\\x\\b.h\\\n c\\#.h\n\nc\\#.h:\n";
    unit_assert_strings(includes_parse_makefile(text), STRINGS("a.c", "my dir/a$.h", "C:\\x\\b.h", "c#.h"));
}

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/formats/ini.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"
#include "tests/unit/unit.h"

#include <string.h>

UNIT_TEST(sha256_gives_the_published_digests) {
    ck_assert_str_eq(sha256_of(bytes_of_text("abc")),
                     "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    ck_assert_str_eq(sha256_of(bytes_of_text("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq")),
                     "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    char *million = memset(arena_allocate(1000000), 'a', 1000000);
    ck_assert_str_eq(sha256_of((struct bytes){million, 1000000}),
                     "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

static const char *const normalized[][2] = {
    {"a/./b//c/", "a/b/c"},
    {"a/../../b", "../b"},
    {"/a/../../b", "/b"},
    {"a/..", "."},
    {"../../a/b/..", "../../a"},
    {"", "."},
    {"/", "/"},
    {"../a/../..", "../.."},
};

UNIT_LOOP_TEST(paths_normalize, COUNT_OF(normalized)) {
    ck_assert_str_eq(path_normalize(normalized[_i][0]), normalized[_i][1]);
}

UNIT_TEST(a_path_is_inside_whole_components_only) {
    ck_assert_str_eq(path_inside("/a/b/c", "/a"), "b/c");
    ck_assert_str_eq(path_inside("/a/b", "/"), "a/b");
    ck_assert_ptr_null(path_inside("/ab/c", "/a"));
}

UNIT_TEST(versions_compare_by_number) {
    ck_assert_int_lt(text_compare_versions("14.9", "14.10"), 0);
    ck_assert_int_eq(text_compare_versions("7", "7.0.0rc1"), 0);
    ck_assert_int_gt(text_compare_versions("1.0", "0.26.1"), 0);
}

UNIT_TEST(versions_are_cut_at_a_dot) {
    ck_assert_str_eq(text_version_start("12.9.86", 1), "12");
    ck_assert_str_eq(text_version_start("12.9.86", 2), "12.9");
    ck_assert_str_eq(text_version_start("12", 2), "12");
}

UNIT_TEST(text_survives_utf16) {
    const char *text = "Zo\xC3\xAB \xE6\xB3\xA8 \xF0\x9F\x98\x80";
    ck_assert_str_eq(encoding_decode(encoding_to_utf16(text)), text);
    ck_assert_str_eq(encoding_decode((struct bytes){"\xFE\xFF\0a\0b", 6}), "ab");
    ck_assert_str_eq(encoding_decode(bytes_of_text("\xEF\xBB\xBFx")), "x");
    ck_assert_ptr_null(encoding_decode((struct bytes){"ab\0c", 4}));
}

UNIT_TEST(json_strings_are_valid_whatever_the_bytes) {
    ck_assert_str_eq(json_quote("a\"\\\n\xEB"), "\"a\\\"\\\\\\u000a\xC3\xAB\"");
}

UNIT_TEST(editing_a_key_keeps_the_other_lines) {
    const char *text = "# mine\r\n[A]\r\nX = 1\r\n\r\n[b]\r\ny = 2\r\n";
    ck_assert_str_eq(ini_edit(text, "a", "x", "3"), "# mine\r\n[A]\r\nx = 3\r\n\r\n[b]\r\ny = 2\r\n");
    ck_assert_str_eq(ini_edit(text, "a", "z", "4"), "# mine\r\n[A]\r\nX = 1\r\nz = 4\r\n\r\n[b]\r\ny = 2\r\n");
}

UNIT_TEST(cr_alone_ends_no_line_of_another_tools_text) {
    unit_assert_strings(text_lines("a\rb\r"), STRINGS("a\rb"));
    unit_assert_strings(text_lines("a\r\n\nb\rc"), STRINGS("a", "", "b\rc"));
}

UNIT_TEST(settings_may_end_their_lines_in_cr_alone) {
    const char *text = "# mine\r[a]\rx = 1\ry = 2\r";
    struct ini ini = ini_parse(text, "settings");
    ck_assert_str_eq(ini_get(&ini, "a", "x"), "1");
    ck_assert_str_eq(ini_edit(text, "a", "x", "3"), "# mine\n[a]\nx = 3\ny = 2\n");
}

UNIT_TEST(files_are_found_in_any_letter_case_and_removed_as_a_tree) {
    const char *root = unit_directory();
    file_write_text(path_join(root, "Sdk/um/Rpc.h"), "x");
    ck_assert_str_eq(file_find_any_case(root, "sdk\\UM\\rpc.H"), path_join(root, "Sdk/um/Rpc.h"));
    unit_assert_strings(directory_files(root), STRINGS("Sdk/um/Rpc.h"));
    ck_assert(os_remove(root));
    ck_assert(!directory_exists(root));
}

static void fail_on_path(void *path) {
    fail("cannot read %s (%d); remove %s; or wait", (const char *)path, 5, "it");
}

UNIT_TEST(no_argument_moves_the_border_between_cause_and_fix) {
    const struct failure *failure = fail_attempt(fail_on_path, "a; b");
    ck_assert_str_eq(failure->message, "cannot read a; b (5); remove it; or wait");
    ck_assert_str_eq(failure->cause, "cannot read a; b (5)");
    ck_assert_str_eq(failure->fix, "remove it; or wait");
}

UNIT_TEST(bytes_are_found_past_a_nul_and_up_to_the_end) {
    struct bytes bytes = {"aa\0aabc", 6};
    ck_assert_ptr_eq(bytes_find(bytes, bytes_of_text("ab")), bytes.data + 4);
    ck_assert(!bytes_contain(bytes, "abc"));
    ck_assert(!bytes_contain((struct bytes){0}, ""));
}

UNIT_TEST(letters_pair_as_in_the_names_of_windows) {
    ck_assert_str_eq(encoding_fold("ZOË ΣЖԱ Ⴀ"), "zoë σжա ⴀ");
    ck_assert_str_eq(encoding_fold("İı\u212A\U00010400"), "İı\u212A\U00010400");
}

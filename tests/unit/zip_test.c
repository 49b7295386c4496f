#include "commands/zip/zip.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "tests/unit/unit.h"

static const struct {
    const char *name;
    bool on_linux, on_windows;
} dangers[] = {
    {"a/b.txt", false, false}, {"..a/b..", false, false}, {"/rooted", false, false}, {"..", true, true},
    {"a/../../b", true, true}, {"a\\..\\b", true, true},  {".. /b", false, true},    {"C:/b", false, true},
    {"a:stream", false, true}, {"a/NUL", false, true},    {"aux.h", false, true},    {"Com1 .txt/a", false, true},
    {"a?b", false, true},      {"common", false, false},  {"console", false, false}, {"com10/lpt", false, false},
};

UNIT_LOOP_TEST(dangerous_names, COUNT_OF(dangers)) {
    ck_assert_int_eq(extraction_name_danger(dangers[_i].name, false) != NULL, dangers[_i].on_linux);
    ck_assert_int_eq(extraction_name_danger(dangers[_i].name, true) != NULL, dangers[_i].on_windows);
}

UNIT_TEST(list_lines_are_literal) {
    char text[] = "a b=\"c\"\r\n\r\n\n d \nlast";
    unit_assert_strings(zip_split_list(text), STRINGS("a b=\"c\"", " d ", "last"));
    char old_mac[] = "a\r\rb\r";
    unit_assert_strings(zip_split_list(old_mac), STRINGS("a", "b"));
}

UNIT_TEST(only_a_lone_entry_is_a_list) {
    ck_assert_str_eq(zip_parse_request(STRINGS("x", "a.zip", "-d", "out", "@list")).list, "list");
    ck_assert_ptr_null(zip_parse_request(STRINGS("c", "a.zip", "@a", "b")).list);
}

static const char sample_text[] = "again and again and again and again and again";

static void read_sample(void *bytes) {
    struct zip_archive archive = zip_parse(*(struct bytes *)bytes, "sample");
    LIST_FOR_EACH(entry, archive)
        ck_assert_str_eq(zip_read(&archive, entry, KIBIBYTE).data, sample_text);
}

UNIT_TEST(damage_is_refused_or_harmless) {
    const char *directory = unit_directory(), *path = path_join(directory, "a.zip");
    file_write_text(path_join(directory, "text"), sample_text);
    zip_create(&(struct zip_request){
        .deflate = true, .archive = path, .directory = directory, .entries = STRINGS(text_concat("a=text", ""))});
    struct bytes whole = file_read(path, "archive", MEBIBYTE);
    ck_assert_uint_eq(zip_parse(whole, "sample").count, 1);
    read_sample(&whole);
    for (size_t at = 0; at < whole.size; at++) {
        ck_assert_ptr_nonnull(fail_catch(read_sample, &(struct bytes){whole.data, at}));
        char *changed = text_copy(whole.data, whole.size);
        changed[at] = (char)~changed[at];
        fail_catch(read_sample, &(struct bytes){changed, whole.size});
    }
}

#include "support/base/file.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "wrappers/backends/planner.h"

#include <string.h>

static struct strings translated(const char *backend_name, const char *tool, const char *given, const char *settings) {
    struct toolchain toolchain = {
        .settings = settings_parse(text_format("%s\n[vcwrap]\nbackend = %s", settings, backend_name), "vcwrap.ini"),
        .lock.msc_ver = 1944};
    struct strings result = {0}, linker = {0};
    const struct invocation *call =
        planner_read(&toolchain, tool, quoting_split(QUOTING_SHELL, given), &(struct plan){.rehearsal = true});
    call = verdict_decide(planner_judge(&toolchain, call));
    bool has_marker = planner_of(&toolchain)->dialect == DIALECT_CL && invocation_compiles(call);
    LIST_FOR_EACH(argument, *call) {
        struct verdict verdict = *verdict_on(call, argument);
        ck_assert_msg(verdict.words.count || verdict.reason, "%s went without a reason", argument->words.items[0]);
        if (verdict.action == ACTION_REFUSE || verdict.warns)
            verdict.words = STRINGS(verdict.warns ? "!warning" : "!refused");
        strings_extend(has_marker && argument->for_linker ? &linker : &result, verdict.words);
    }
    if (linker.count)
        strings_add(&result, "/link");
    strings_extend(&result, linker);
    return result;
}

UNIT_TEST(each_case_of_the_data_file_holds) {
    struct strings lines = text_lines(file_read_text("tests/unit/translation.txt", "the cases", MEBIBYTE));
    struct strings section = STRINGS("", ""), wrong = {0};
    LIST_FOR_EACH(line, lines) {
        const char *arrow = strstr(*line, " =>");
        if (**line == '[')
            section = text_split(*line, "[ ]");
        if (!**line || strchr("#[", **line))
            continue;
        ck_assert_msg(arrow, "line %d has no =>", (int)(line - lines.items) + 1);
        struct strings result =
            translated(section.items[0], section.items[1], text_copy(*line, (size_t)(arrow - *line)), "");
        const char *actual = quoting_join(QUOTING_SHELL, result, " ");
        if (!text_equal(actual, quoting_join(QUOTING_SHELL, quoting_split(QUOTING_SHELL, arrow + 3), " ")))
            strings_add(&wrong, text_format("line %d gave: %s", (int)(line - lines.items) + 1, actual));
    }
    ck_assert_msg(!wrong.count, "%s", strings_join(wrong, "\n"));
}

static const struct option_table *const tables[] = {&cl_options,  &link_options,     &ml_options,
                                                    &gnu_options, &gnu_link_options, &crosstool_options};

UNIT_LOOP_TEST(no_row_is_hidden_by_an_earlier_one_or_goes_without_a_reason, COUNT_OF(tables)) {
    const struct option_table *table = tables[_i];
    for (const struct option *row = table->rows; row < table->rows + table->count; row++) {
        bool joined = row->shape == SHAPE_JOINED || row->shape == SHAPE_EITHER;
        const char *word =
            text_format("%s%s%s", table->dialect < DIALECT_GNU ? "/" : "", row->spelling, joined ? "?" : "");
        ck_assert_msg(option_find(table, word, "next").option == row, "%s is hidden", word);
        ck_assert_msg(row->note || (row->translation && *row->translation), "%s has no reason", word);
    }
}

UNIT_TEST(settings_drop_replace_pass_and_add) {
    const char *settings =
        "[compile]\ndrop = /wd* /EHa\nreplace = /O2 => /O1 /Gw\npass = /odd\nadd = \"/DA=b c\"\n[link]\nadd = /DLL";
    unit_assert_strings(translated("mingw", "cl", "/c /wd4996 /EHa /O2 /odd", settings),
                        STRINGS("-c", "-Os", "-fdata-sections", "/odd", "-DA=b c"));
    unit_assert_strings(translated("mingw", "link", "a.obj", settings), STRINGS("a.obj", "-shared"));
}

static void parse_settings(void *text) {
    settings_parse(text, "vcwrap.ini");
}

UNIT_TEST(a_bad_setting_names_its_line_and_the_fix) {
    unit_assert_fails(parse_settings, "[vcwrap]\n\nbakend = mingw",
                      "vcwrap.ini:3: unknown key bakend in [vcwrap]; the nearest known key is backend in [vcwrap]");
    unit_assert_fails(parse_settings, "[vcwrap]\nthreads = 2", "threads in [cuda]");
    unit_assert_fails(parse_settings, "[vcwrap]\nbackend = icc", "use one of: msvc, clang-cl, mingw, native");
    unit_assert_fails(parse_settings, "[compile]\nreplace = /O2", "OLD => NEW");
    unit_assert_fails(parse_settings, "[vcwrap]\nformat = 2\nfuture = 1", "has format 2");
    unit_assert_fails(parse_settings, "[compile]\nadd = \"/DA /DB\"", "would make one argument");
    unit_assert_fails(parse_settings, "backend mingw", "vcwrap.ini:1: expected");
}

UNIT_TEST(settings_read_the_same_however_they_are_spelled) {
    struct settings clean = settings_parse("[vcwrap]\nbackend = mingw\nreproducible = false\n", "a");
    struct settings typed =
        settings_parse("; mine\r\n [ VCWRAP ] \r\nReproducible=No # why\r\n\tBackend = \"MinGW\"\r\ntarget =", "b");
    ck_assert_str_eq(settings_canonical(&typed), settings_canonical(&clean));
}

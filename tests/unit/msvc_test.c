#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "toolchains/find/msvc/discovery.h"
#include "wrappers/backends/msvc/messages.h"
#include "wrappers/backends/msvc/notes.h"
#include "wrappers/backends/msvc/spelling.h"
#include "wrappers/backends/planner.h"
#include "wrappers/wine/wine.h"

UNIT_TEST(toolset_spellings) {
    struct msvc_toolset toolset = {.version = "14.29.30133", .msc_ver = 1929, .year = 2019};
    struct strings same = text_split("14.29 14.29.30133 v142 V142 142 vc142 1929 19.29 2019 VS2019", " ");
    struct strings other = text_split("14.2 14.29.3 v143 1928 2022 19.2 v .", " ");
    LIST_FOR_EACH(spelling, same)
        ck_assert_msg(msvc_toolset_matches(&toolset, *spelling), "%s", *spelling);
    LIST_FOR_EACH(spelling, other)
        ck_assert_msg(!msvc_toolset_matches(&toolset, *spelling), "%s", *spelling);
}

UNIT_TEST(sdk_spellings) {
    struct msvc_sdk sdk = {.version = "10.0.22621.0"};
    struct strings same = text_split("10.0.22621.0 10.0.22621.0\\ 10.0.22621 22621 10", " ");
    LIST_FOR_EACH(spelling, same)
        ck_assert_msg(msvc_sdk_matches(&sdk, *spelling), "%s", *spelling);
    ck_assert(!msvc_sdk_matches(&sdk, "10.0.2") && !msvc_sdk_matches(&sdk, "8.1"));
}

UNIT_TEST(years) {
    ck_assert_uint_eq(msvc_year(msvc_msc_ver("14.0.24210")), 2015);
    ck_assert_uint_eq(msvc_year(msvc_msc_ver("14.10.25017")), 2017);
    ck_assert_uint_eq(msvc_year(msvc_msc_ver("14.40.33807")), 2022);
    ck_assert_uint_eq(msvc_msc_ver("15.1.1"), 2001);
}

static const char *const printed_prefixes[] = {
    "Note: including file:",
    "Poznámka: Včetně souboru:",
    "Hinweis: Einlesen der Datei:",
    "Nota: inclusión del archivo:",
    "Remarque\u00A0: inclusion du fichier\u00A0:",
    "Nota: file incluso",
    "Uwaga: w tym pliku:",
    "Observação: incluindo arquivo:",
    "Not: eklenen dosya:",
    "Примечание: включение файла:",
    "メモ: インクルード ファイル:",
    "참고: 포함 파일:",
    "注意: 包含文件:",
    "注意: 包含檔案:",
    "Pozn\240mka: V\237etn\330 souboru:",                                                                   /* 852 */
    "Nota: inclusi\363n del archivo:",                                                                      /* 1252 */
    "Remarque\377: inclusion du fichier\377:",                                                              /* 850 */
    "Observa\207\306o: incluindo arquivo:",                                                                 /* 850 */
    "\217\340\250\254\245\347\240\255\250\245: \242\252\253\356\347\245\255\250\245 \344\240\251\253\240:", /* 866 */
    "\203\201\203\202: \203C\203\223\203N\203\213\201[\203h \203t\203@\203C\203\213:",                      /* 932 */
    "\302\374\260\355: \306\367\307\324 \306\304\300\317:",                                                 /* 949 */
    "\327\242\322\342: \260\374\272\254\316\304\274\376:",                                                  /* 936 */
    "\252`\267N: \245]\247t\300\311\256\327:",                                                              /* 950 */
    "Poznamka: Vcetne souboru:", /* in a code page without these letters */
    "??: ?? ??:",
};

UNIT_LOOP_TEST(notes_in_every_language_and_code_page, COUNT_OF(printed_prefixes)) {
    ck_assert_pstr_eq(msvc_note_path(text_concat(printed_prefixes[_i], "   C:\\my lib\\n.h\r\n")), "C:\\my lib\\n.h");
}

UNIT_TEST(other_lines_are_no_notes) {
    struct strings starts = STRINGS("", "a.c(3): note: see ", "Compiling: ", " Note: including file: ");
    LIST_FOR_EACH(start, starts)
        ck_assert_ptr_null(msvc_note_path(text_concat(*start, "C:\\x\\n.h")));
}

static const struct launcher *launcher(void) {
    return launcher_new(NULL, !OS_IS_WINDOWS, VIEW_SHORT, NULL);
}

static const char *const printed_names[][2] = {
    {"表/a.h", "\x95\x5C\\a.h"}, /* in code page 932, the second byte is a backslash */
    {"Ёж1.h", "ёж1.h"},          {"Zoë.h", "zo\x89.h"},       {"Łukasz.h", "Lukasz.h"},
    {"中文.h", "??.h"},          {"код.h", "\xAA\xAE\xA4.h"},
};

UNIT_LOOP_TEST(paths_in_legacy_code_pages, COUNT_OF(printed_names)) {
    const char *directory = unit_directory();
    for (size_t i = 0; i < COUNT_OF(printed_names); i++)
        file_write_text(path_join(directory, printed_names[i][0]), "");
    struct strings files =
        msvc_spelling_files(launcher(), text_format("%s\\%s", wine_to_windows(directory), printed_names[_i][1]));
    ck_assert_uint_eq(files.count, 1);
    ck_assert(os_same_file(files.items[0], path_join(directory, printed_names[_i][0])));
}

#ifndef _WIN32
UNIT_TEST(wine_paths_in_messages) {
    const char *line = "Z:\\my (x86)\\\xE9.c(3): error: '\\n' in 'z:\\b\\c.h', xyz:\\d Z:\\e Z:\\f\r\n";
    ck_assert_str_eq(msvc_messages_line(launcher(), NULL, line),
                     "/my (x86)/é.c(3): error: '\\n' in '/b/c.h', xyz:\\d /e /f\n");
}
#endif

static const struct {
    unsigned msc_ver;
    const char *command, *expected; /* NULL if it is refused */
} evened[] = {
    {1944, "cl /std:c++17", "/std:c++17"},
    {1900, "cl /std:c++17", "/std:c++latest"},
    {1900, "cl /std:c++20", NULL},
    {1929, "cl /std:c++20", "/std:c++20"},
    {1939, "cl /std:c++23", "/std:c++latest"},
    {1944, "cl /std:c++23", "/std:c++23preview"},
    {1916, "cl /std:c11", ""},
    {1944, "cl /std:c99", "/std:c11"},
    {1914, "cl /Zc:preprocessor", NULL},
    {1916, "cl /Zc:preprocessor", "/experimental:preprocessor"},
    {1950, "cl /experimental:preprocessor", "/Zc:preprocessor"},
    {1900, "cl /external:I x /external:W0", "/Ix"},
    {1916, "cl /external:Ix", "/experimental:external /external:Ix"},
    {1929, "cl /external:Ix", "/external:Ix"},
    {1900, "cl /arch:AVX512", NULL},
    {1916, "cl /arch:AVX512", "/arch:AVX512"},
    {1944, "cl /feature:lse", "/feature:lse"},
    {1950, "cl /feature:APX", NULL},
    {1951, "cl /feature:APX /ZH:SHA512", "/feature:APX /ZH:SHA512"},
    {1929, "cl /ZH:SHA512 /options:strict", "/ZH:SHA_256"},
    {1944, "link /DEBUG:FASTLINK", "/DEBUG:FASTLINK"},
    {1950, "link -debug:fastlink", "/DEBUG:FULL"},
    {1973, "cl a.c /link /DEBUG:FASTLINK", "a.c /DEBUG:FULL"},
};

UNIT_LOOP_TEST(flags_are_evened_out, COUNT_OF(evened)) {
    struct strings words = text_split(evened[_i].command, " ");
    struct toolchain toolchain = {.settings.backend = backend_named("msvc"), .lock.msc_ver = evened[_i].msc_ver};
    struct invocation invocation = invocation_parse(words.items[0], strings_tail(words, 1));
    const struct invocation *call = verdict_decide(planner_judge(&toolchain, &invocation));
    ck_assert_pstr_eq(call->verdicts[0].action == ACTION_REFUSE ? NULL : strings_join(arguments_words(call->sent), " "),
                      evened[_i].expected);
}

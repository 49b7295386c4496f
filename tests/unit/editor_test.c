#include "commands/editor/actions.h"
#include "tests/unit/unit.h"

UNIT_TEST(only_compiles_of_sources_are_listed) {
    struct compile_actions actions = {0};
    ck_assert(
        actions_parse("{\"actions\": ["
                      "{\"mnemonic\": \"CppCompile\", \"arguments\": [\"cl\", \"/c\", \"/O2\", \"/c\", \"a.cc\"]},"
                      "{\"mnemonic\": \"CppCompile\", \"arguments\": [\"ml64\", \"/c\", \"b.asm\"]},"
                      "{\"mnemonic\": \"CppCompile\", \"arguments\": [\"-c\", 1, null, \"-c\"]},"
                      "{\"mnemonic\": \"CppCompile\"},"
                      "{\"mnemonic\": \"Genrule\", \"arguments\": [\"sh\", \"-c\", \"c.c\"]}]}",
                      &actions));
    ck_assert_uint_eq(actions.count, 1);
    ck_assert_str_eq(actions.items[0].source, "a.cc");
}

UNIT_TEST(other_text_is_no_list_of_actions) {
    struct compile_actions actions = {0};
    ck_assert(actions_parse("", &actions));
    ck_assert(!actions_parse("action 'Compiling a.cc'", &actions));
    ck_assert(!actions_parse("[]", &actions));
    ck_assert_uint_eq(actions.count, 0);
}

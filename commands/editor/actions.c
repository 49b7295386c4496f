#include "commands/editor/actions.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"

/* Every toolchain of Bazel's puts the source behind -c, and a user's own -c comes earlier. */
static const char *source_in(struct strings argv) {
    for (size_t i = argv.count; i > 2; i--)
        if (text_among(argv.items[i - 2], "-c /c"))
            return argv.items[i - 1];
    return NULL;
}

static struct strings arguments_of(const struct json *action) {
    struct strings argv = {0};
    const struct json *arguments = json_member(action, "arguments");
    for (size_t i = 0; arguments && i < arguments->count; i++)
        if (arguments->items[i].text)
            strings_add(&argv, arguments->items[i].text);
    return argv;
}

bool actions_parse(const char *text, struct compile_actions *actions) {
    const struct json *top = json_parse(*text ? text : "{}"), *all = json_member(top, "actions");
    for (size_t i = 0; all && i < all->count; i++) {
        struct strings argv = arguments_of(&all->items[i]);
        const char *source = source_in(argv);
        if (source && text_equal(json_member_text(&all->items[i], "mnemonic"), "CppCompile") &&
            text_among(text_lower(path_suffix(source)), ".c .cc .cpp .cxx .c++ .cu"))
            LIST_ADD(actions, (struct compile_action){argv, source});
    }
    return top && top->kind == JSON_OBJECT;
}

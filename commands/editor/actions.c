#include "commands/editor/actions.h"

#include "support/base/buffer.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"

#include <ctype.h>

/* The answer is one object of lists, and each action is an object in one of those. */
enum { ACTION_DEPTH = 3, ACTION_SIZE_LIMIT = 64 * 1024 * 1024 };

static _Noreturn void fail_to_parse(void) {
    fail("`bazel aquery` did not answer in JSON; use Bazel 4 or later");
}

/* Every toolchain of Bazel's puts the source behind -c, and a user's own -c comes earlier. */
static const char *source_in(struct strings argv) {
    for (size_t i = argv.count; i > 2; i--)
        if (text_among(argv.items[i - 2], "-c /c"))
            return argv.items[i - 1];
    return NULL;
}

/* The text of the next value at ACTION_DEPTH, or NULL. */
static const char *next_element(struct action_reader *reader) {
    struct buffer text = {0};
    bool in_string = false, escaped = false;
    for (int c; (c = getc(reader->file)) != EOF;) {
        if (!reader->depth && c != '{' && !isspace(c))
            fail_to_parse();
        reader->depth += !in_string && (c == '{' || c == '[');
        if (reader->depth >= ACTION_DEPTH)
            buffer_add_char(&text, (char)c);
        if (text.size > ACTION_SIZE_LIMIT)
            fail("an action's command is over the limit of %d bytes; name other targets", ACTION_SIZE_LIMIT);
        if (!in_string && (c == '}' || c == ']') && reader->depth-- == ACTION_DEPTH)
            return buffer_text(&text);
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
    }
    if (reader->depth)
        fail_to_parse();
    return NULL;
}

bool actions_next(struct action_reader *reader, struct compile_action *action) {
    const char *text = next_element(reader);
    if (!text)
        return false;
    const struct json *element = json_parse(text);
    if (!element)
        fail_to_parse();
    struct strings argv = json_texts(json_member(element, "arguments"));
    const char *source = source_in(argv), *mnemonic = json_member_text(element, "mnemonic");
    bool compiles = source && mnemonic && text_among(mnemonic, "CppCompile CudaCompile") &&
                    text_among(text_lower(path_suffix(source)), ".c .cc .cpp .cxx .c++ .cu");
    *action = (struct compile_action){argv, compiles ? source : NULL};
    return true;
}

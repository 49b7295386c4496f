#include "wrappers/backends/llvm/clang_cl_options.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/libraries.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/llvm/llvm.h"

#include <string.h>

/* clang-cl ignores most of cl's other options without a word, so those get the meaning that they have for the GNU
 * driver. */
static bool is_implemented(const struct option *row, const char *word) {
    return row && row->llvm && text_matches_any(word + 1, row->llvm);
}

/* clang-cl reads these as the GNU driver does. It moves whatever follows /clang: to the end of the command. */
static bool is_shared(const char *word) {
    return text_matches_any(word, "-D* -U* -W* -w") && !text_equal(word, "-Wall") && !text_matches(word, "-W*,*");
}

struct strings clang_cl_from_gnu(struct strings words) {
    struct strings wrapped = {0};
    bool is_value = false;
    LIST_FOR_EACH(word, words) {
        strings_add(&wrapped, is_shared(*word) && !is_value ? *word : text_concat("/clang:", *word));
        is_value = !is_value && text_matches_any(*word, "-X* -mllvm");
    }
    return wrapped;
}

static struct verdict for_own(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    const struct option *row = argument->option;
    const char *word = usual.words.items[0];
    if (text_equal(row->spelling, "Zc:enumTypes"))
        return verdict_refuse("with Microsoft's ABI clang makes every plain enum an int; give the enum a type");
    if (row->group == GROUP_EXCEPTIONS && strchr(word, 'r')) {
        const char *letters = text_replace(text_replace(argument->value, "r-", ""), "r", "");
        return verdict_translate(argument, *letters ? STRINGS(text_concat("/EH", letters)) : (struct strings){0},
                                 "clang always checks noexcept");
    }
    bool names_headers = role_is_include(argument->role) || argument->role == ROLE_FORCED_INCLUDE;
    if (names_headers && !text_ends(argument->words.items[argument->words.count - 1], argument->value))
        return verdict_translate(argument, STRINGS(text_format("/%s%s", row->spelling, argument->value)),
                                 "this host's paths have forward slashes");
    bool is_for_x86 = row->group == GROUP_ARCH && text_equal(row->translation, "");
    if (is_implemented(row, word) || (is_for_x86 && text_equal(judge->toolchain->settings.target->name, "x86")))
        return usual;
    struct verdict gnu = cl_meaning_verdict(judge->invocation, argument);
    return gnu.words.count ? verdict_translate(argument, clang_cl_from_gnu(gnu.words), gnu.reason) : gnu;
}

static bool translation_is_implemented(const struct option *row) {
    const char *word = row->translation ? text_copy(row->translation, strcspn(row->translation, " ")) : "";
    return is_implemented(option_find(&cl_options, word, "").option, word);
}

/* The rows aim at cl, which lacks much that clang has. */
static bool is_better_as_it_is(const struct argument *argument) {
    const struct option *row = argument->option;
    switch (argument->role) {
    case ROLE_QUOTE_INCLUDE:
    case ROLE_FORCED_INCLUDE:
    case ROLE_MACHINE:
    case ROLE_WARNING:
        return true;
    case ROLE_SYSTEM_INCLUDE:
        return text_equal(row->spelling, "-idirafter");
    case ROLE_STANDARD: /* Microsoft's C++ library needs C++14 */
        return !strstr(argument->words.items[0], "++");
    case ROLE_PLAIN:
    case ROLE_MODE:
        return !text_equal(row->spelling, "-P") && !translation_is_implemented(row);
    default:
        return false;
    }
}

static struct verdict for_gnu(const struct argument *argument, struct verdict usual) {
    const char *spelling = argument->option->spelling;
    if (text_equal(spelling, "-Wall"))
        return verdict_translate(argument, STRINGS("/W3"), "that is clang-cl's name for it");
    if (text_equal(spelling, "-Ofast") && usual.words.count)
        return verdict_translate(argument, STRINGS("/O2", "/clang:-ffast-math"), NULL);
    if (text_among(spelling, "-v -### --version"))
        return verdict_pass(argument);
    return is_better_as_it_is(argument) ? verdict_translate(argument, clang_cl_from_gnu(argument->words), NULL) : usual;
}

static struct verdict for_link(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    const struct option *row = argument->option;
    if (argument_is(argument, DIALECT_GNU, "--version"))
        return verdict_pass(argument);
    if (argument->dialect != DIALECT_LINK || (row && row->llvm))
        return usual;
    if (row && (!row->translation || !*row->translation))
        return verdict_of_row(argument);
    if (argument_is(argument, DIALECT_LINK, "VERBOSE"))
        return verdict_translate(argument, STRINGS("/VERBOSE"), NULL);
    if (argument->role == ROLE_DEBUG && text_equal_any_case(argument->value, "FASTLINK"))
        return verdict_translate(argument, STRINGS("/DEBUG:FULL"), "lld writes only full PDBs");
    const char *name = usual.words.count == 1 && !usual.parts ? libraries_name_in(argument) : NULL;
    struct library library = name ? libraries_find(judge->toolchain, judge->invocation, name) : (struct library){0};
    if (library.path && !library.is_system && !text_equal(path_name(library.path), name))
        return verdict_translate(argument, STRINGS(text_replace(*usual.words.items, name, library.path)), NULL);
    return usual;
}

struct verdict clang_cl_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    if (argument->for_linker) /* the link is a call of its own */
        return usual;
    if (argument->role == ROLE_UNKNOWN && judge->invocation->tool == TOOL_CC && argument->dialect == DIALECT_GNU)
        return verdict_translate(argument, clang_cl_from_gnu(argument->words), NULL);
    if (argument->role == ROLE_UNKNOWN)
        return llvm_unknown_verdict(argument, usual);
    if (judge->invocation->tool == TOOL_LINK)
        return for_link(judge, argument, usual);
    if (!argument->option || argument->is_produced)
        return usual;
    if (argument->dialect == DIALECT_GNU)
        return for_gnu(argument, usual);
    return usual.words.count ? for_own(judge, argument, usual) : usual;
}

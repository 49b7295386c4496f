#include "wrappers/backends/llvm/clang_cl_options.h"

#include "support/base/pattern.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/options/translate.h"

#include <string.h>

/* What clang-cl does as cl does. It ignores most other options without a word, so those get the meaning that their
 * rows have for the GNU driver. The patterns leave out the / or -. */
static const char implemented[] =
    "D* I* U* c Fo* FI* external:I* external:env:* imsvc* nologo showIncludes* bigobj O* EH* MD MDd MT MTd WX WX- w W0 "
    "std:c++14 std:c++17 std:c++20 std:c++latest std:c11 std:c17 arch:AVX arch:AVX2 arch:AVX512 "
    "Gy* Gw* GF* GA GS GS- Gs* Gd Gr Gz Gv GR GR- GX GX- guard:cf* guard:ehcont* hotpatch kernel QIntel-* Qvec Qvec- "
    "TC TP Tc* Tp* J Zp* openmp* permissive* volatile:* vd* vm* fsanitize=* diagnostics:c* "
    "Zc:threadSafeInit* Zc:sizedDealloc* Zc:alignedNew* Zc:char8_t* Zc:trigraphs* Zc:twoPhase* Zc:wchar_t* "
    "Zc:strictStrings* Zc:tlsGuards* Zc:__STDC__ Zc:dllexportInlines* "
    "Z7 Zi ZI JMC* ZH:* Zl Brepro* E EP P Zs Fi* C X Fp* Yc* Yu* Y- Fa* FA* d1PP d1reportAllClassLayout "
    "Fe* LD* link clang:* ? help HELP";
static const char implemented_for_x86[] = "arch:IA32 arch:SSE arch:SSE2";

/* The options that lld-link takes, although their rows drop or refuse them for MinGW. */
static const char lld_implemented[] =
    "NOLOGO WHOLEARCHIVE DEBUG:NONE DEBUGTYPE MACHINE:* INCREMENTAL PROFILE GUARD SAFESEH DRIVER KERNEL LINKREPRO";

static bool is_implemented(const char *word) {
    return *word && pattern_matches_any(word + 1, implemented);
}

/* clang-cl reads these as the GNU driver does. It moves whatever follows /clang: to the end of the command. */
static bool is_shared(const char *word) {
    return pattern_matches_any(word, "-D* -U* -W* -w") && !text_equal(word, "-Wall") && !text_matches(word, "-W*,*");
}

struct strings clang_cl_from_gnu(struct strings words) {
    struct strings wrapped = {0};
    bool is_value = false;
    LIST_FOR_EACH(word, words) {
        strings_add(&wrapped, is_shared(*word) && !is_value ? *word : text_concat("/clang:", *word));
        is_value = !is_value && pattern_matches_any(*word, "-X* -mllvm");
    }
    return wrapped;
}

static void translate_for_gnu_driver(const struct invocation *invocation, struct argument *argument) {
    translate_by_row(argument);
    cl_meaning_refine(invocation, argument);
    if (argument->output.count)
        argument_translate(argument, clang_cl_from_gnu(argument->output), argument->reason);
}

static bool names_headers(enum role role) {
    return role >= ROLE_INCLUDE && role <= ROLE_FORCED_INCLUDE;
}

static void adjust_own(const struct target *target, const struct invocation *invocation, struct argument *argument) {
    const char *word = argument->output.items[0], *spelling = argument->option->spelling;
    if (text_equal(spelling, "Zc:enumTypes")) {
        argument_refuse(argument, "with Microsoft's ABI clang makes every plain enum an int; give the enum a type");
    } else if (text_equal(spelling, "EH") && strchr(word, 'r')) {
        const char *letters = text_replace(text_replace(argument->value, "r-", ""), "r", "");
        argument_translate(argument, *letters ? STRINGS(text_concat("/EH", letters)) : (struct strings){0},
                           "clang always checks noexcept");
    } else if (names_headers(argument->role) &&
               !text_ends(argument->words.items[argument->words.count - 1], argument->value)) {
        argument_translate(argument, STRINGS(text_format("/%s%s", spelling, argument->value)),
                           "this host's paths have forward slashes");
    } else if (!is_implemented(word) &&
               !(text_equal(target->name, "x86") && text_among(spelling, implemented_for_x86))) {
        translate_for_gnu_driver(invocation, argument);
    }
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
        return !text_equal(row->spelling, "-P") &&
               !(row->translation && is_implemented(text_copy(row->translation, strcspn(row->translation, " "))));
    default:
        return false;
    }
}

static void adjust_gnu(struct argument *argument) {
    if (argument_is(argument, DIALECT_GNU, "-Wall")) {
        argument_translate(argument, STRINGS("/W3"), "that is clang-cl's name for it");
    } else if (argument_is(argument, DIALECT_GNU, "-Ofast") && argument->output.count) {
        argument_translate(argument, STRINGS("/O2", "/clang:-ffast-math"), NULL);
    } else if (argument_is(argument, DIALECT_GNU, "-v") || argument_is(argument, DIALECT_GNU, "-###") ||
               argument_is(argument, DIALECT_GNU, "--version")) {
        argument_pass(argument);
    } else if (is_better_as_it_is(argument)) {
        argument_translate(argument, clang_cl_from_gnu(argument->words), NULL);
    }
}

/* clang-cl and lld-link would take /nonesuch for a file. They warn of -nonesuch, or know it as their own. */
static void adjust_unknown(struct argument *argument) {
    if (argument->output.count == 1 && *argument->output.items[0] == '/')
        argument_translate(argument, STRINGS(text_concat("-", argument->output.items[0] + 1)),
                           "with a slash it would be taken for a file");
}

void clang_cl_adjust_compile(const struct target *target, const struct invocation *invocation,
                             struct argument *argument) {
    if (argument->role == ROLE_UNKNOWN && invocation->tool == TOOL_CC)
        argument_translate(argument, clang_cl_from_gnu(argument->words), NULL);
    else if (argument->role == ROLE_UNKNOWN)
        adjust_unknown(argument);
    else if (argument->option && argument->dialect == DIALECT_GNU)
        adjust_gnu(argument);
    else if (argument->option && argument->dialect == DIALECT_CL && argument->output.count)
        adjust_own(target, invocation, argument);
}

void clang_cl_adjust_link(struct argument *argument) {
    const struct option *row = argument->option;
    if (argument->role == ROLE_UNKNOWN)
        adjust_unknown(argument);
    else if (argument_is(argument, DIALECT_GNU, "--version"))
        argument_pass(argument);
    else if (!row || argument->dialect != DIALECT_LINK || pattern_matches_any(row->spelling, lld_implemented))
        return;
    else if (!row->translation || !*row->translation)
        translate_by_row(argument);
    else if (text_equal(row->spelling, "VERBOSE"))
        argument_translate(argument, STRINGS("/VERBOSE"), NULL);
}

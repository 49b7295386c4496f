#include "wrappers/options/gnu_overrides.h"

#include "support/base/pattern.h"
#include "support/base/text.h"

#include <string.h>

#define LEVELS "W1 W2 W3 W4 Wall"

/* Patterns of cl's options, without their / or -. In each family the last one counts. */
static const char *const families[] = {
    "Od O1 O2 Ox",
    "EHs* EHc*",
    "GR GR-",
    "GS GS-",
    "Zp*",
    "Z7 Zi ZI",
    "WX WX-",
    LEVELS,
    "fp:fast fp:precise fp:strict",
    "source-charset:*",
    "execution-charset:*",
    "permissive*",
    "Zc:__cplusplus*",
    "Zc:preprocessor*",
    "Zc:sizedDealloc*",
};

/* Options that only take back an earlier one. */
static const char *const opposites[][2] = {
    {"-g0", "Z7 Zi ZI"},       {"-fsigned-char -fno-unsigned-char", "J"},      {"-fno-wrapv", "d2SSAOptimizer-"},
    {"-fno-openmp", "openmp"}, {"-fthreadsafe-statics", "Zc:threadSafeInit-"}, {"-fbuiltin", "Oi-"},
};

static bool is_gnu(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU;
}

/* The index of the argument's word that matches, or its count of words. */
static size_t find_word(const struct argument *argument, const char *patterns) {
    bool is_flag = argument->role == ROLE_PLAIN || argument->role >= ROLE_STANDARD;
    size_t i = is_flag && argument->option && !argument->for_linker ? 0 : argument->output.count;
    while (i < argument->output.count &&
           !(*argument->output.items[i] && pattern_matches_any(argument->output.items[i] + 1, patterns)))
        i++;
    return i;
}

static bool has_word(const struct argument *argument, const char *patterns) {
    return find_word(argument, patterns) < argument->output.count;
}

static void overrule(struct argument *loser, const struct argument *winner) {
    argument_drop(loser, text_format("%s overrides it", winner->words.items[0]));
}

/* A translation's first word is its meaning, and takes the rest with it. */
static void remove_word(struct argument *loser, const char *patterns, const struct argument *winner) {
    size_t index = find_word(loser, patterns);
    if (index == loser->output.count)
        return;
    if (!index && (is_gnu(loser) || loser->output.count == 1)) {
        overrule(loser, winner);
        return;
    }
    struct strings rest = strings_from(loser->output.items, index);
    strings_extend(&rest, strings_tail(loser->output, index + 1));
    argument_translate(loser, rest, loser->reason);
}

/* What a standard only implies gives way to any option that says it, wherever that stands. */
static void keep_last(struct invocation *invocation, const char *family) {
    struct argument *winner = NULL;
    LIST_FOR_EACH(argument, *invocation)
        if (has_word(argument, family) && (!winner || argument->role != ROLE_STANDARD))
            winner = argument;
    LIST_FOR_EACH(argument, *invocation)
        if (winner && argument != winner && (is_gnu(argument) || is_gnu(winner)))
            remove_word(argument, family, winner);
}

static void take_back(struct invocation *invocation, const struct argument *argument) {
    for (size_t i = 0; i < COUNT_OF(opposites); i++)
        if (text_among(argument->option->spelling, opposites[i][0]))
            for (struct argument *earlier = invocation->items; earlier < argument; earlier++)
                remove_word(earlier, opposites[i][1], argument);
}

/* gcc's -w holds wherever it stands. */
static void silence(struct invocation *invocation, const struct argument *quiet) {
    LIST_FOR_EACH(argument, *invocation)
        if (is_gnu(argument))
            remove_word(argument, LEVELS " we* w1*", quiet);
}

static bool is_for_cpp(const struct argument *standard) {
    return strstr(standard->words.items[0], "++") != NULL;
}

/* gcc ignores the standard of the other language. cl takes one in all. */
static void keep_one_standard(struct invocation *invocation) {
    bool has_gnu = false, has_c = false, has_cpp = false;
    LIST_FOR_EACH(argument, *invocation) {
        const char *language = argument->role == ROLE_INPUT ? invocation_language_of(invocation, argument) : NULL;
        has_gnu |= argument->role == ROLE_STANDARD && is_gnu(argument);
        has_c |= text_equal(language, "c");
        has_cpp |= text_equal(language, "c++");
    }
    const struct argument *winner = NULL;
    for (size_t i = invocation->count; has_gnu && i > 0; i--) {
        struct argument *argument = &invocation->items[i - 1];
        if (argument->role != ROLE_STANDARD || argument->action == ACTION_REFUSE)
            continue;
        if ((has_c || has_cpp) && is_for_cpp(argument) != has_cpp)
            argument_drop(argument, "it is a standard of the other language");
        else if (winner)
            overrule(argument, winner);
        else
            winner = argument;
    }
}

/* GNU's instruction sets add up, where cl obeys only its last /arch. */
static void keep_highest_arch(struct invocation *invocation) {
    const size_t prefix = sizeof "/arch:AVX" - 1;
    struct argument *highest = NULL;
    LIST_FOR_EACH(argument, *invocation) {
        if (!has_word(argument, "arch:AVX*"))
            continue;
        bool lower = highest && is_gnu(argument) &&
                     text_compare_versions(argument->output.items[0] + prefix, highest->output.items[0] + prefix) <= 0;
        struct argument *loser = lower ? argument : highest;
        highest = lower ? highest : argument;
        if (loser && is_gnu(loser))
            argument_drop(loser, text_format("%s takes its place", highest->output.items[0]));
    }
}

/* cl refuses /utf-8 beside either of its halves. */
static void split_utf8(struct invocation *invocation) {
    bool has_half = invocation_find(invocation, DIALECT_GNU, "-finput-charset=") ||
                    invocation_find(invocation, DIALECT_GNU, "-fexec-charset=");
    LIST_FOR_EACH(argument, *invocation)
        if (has_half && argument_is(argument, DIALECT_CL, "utf-8"))
            argument_translate(argument, STRINGS("/source-charset:.65001", "/execution-charset:.65001"), NULL);
}

void gnu_overrides_apply(struct invocation *invocation) {
    keep_one_standard(invocation);
    keep_highest_arch(invocation);
    split_utf8(invocation);
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_WARNING && text_equal(argument->words.items[0], "-w"))
            silence(invocation, argument);
        else if (is_gnu(argument) && (argument->role == ROLE_PLAIN || argument->role == ROLE_DEBUG) && argument->option)
            take_back(invocation, argument);
    }
    for (size_t i = 0; i < COUNT_OF(families); i++)
        keep_last(invocation, families[i]);
}

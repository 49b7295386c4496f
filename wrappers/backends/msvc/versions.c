#include "wrappers/backends/msvc/versions.h"

#include "support/base/text.h"

#include <string.h>

enum remedy {
    SAME,    /* the replacement does the same, or the flag does not matter */
    NEAREST, /* the replacement differs, so the user is warned */
    REFUSE,
};

/* A flag that the toolsets from `first` to `last` do not take. The first row that matches wins. */
struct gap {
    const char *flag; /* without its / or -; a closing * stands for any value */
    unsigned first, last;
    enum remedy remedy;
    const char *replacement; /* space-separated words, with % for the value; "" for none */
};

enum { EVER = 9999 };

static const struct gap compiler_gaps[] = {
    {"std:c++98", 0, EVER, SAME, "/std:c++14"},
    {"std:c++03", 0, EVER, SAME, "/std:c++14"},
    {"std:c++11", 0, EVER, SAME, "/std:c++14"},
    {"std:c++17", 0, 1910, NEAREST, "/std:c++latest"},
    {"std:c++2*", 0, 1900, REFUSE, ""},
    {"std:c++20", 0, 1928, NEAREST, "/std:c++latest"},
    {"std:c++23*", 0, 1942, NEAREST, "/std:c++latest"},
    {"std:c++23", 1943, 1951, SAME, "/std:c++23preview"},
    {"std:c++26", 0, 1952, NEAREST, "/std:c++latest"},
    {"std:c89", 0, EVER, SAME, ""},
    {"std:c99", 0, 1927, SAME, ""},
    {"std:c99", 0, EVER, SAME, "/std:c11"},
    {"std:c1*", 0, 1927, NEAREST, ""},
    {"std:clatest", 0, 1927, NEAREST, ""},
    {"std:clatest", 0, 1938, NEAREST, "/std:c17"},
    {"Zc:preprocessor", 0, 1914, REFUSE, ""},
    {"Zc:preprocessor", 0, 1924, SAME, "/experimental:preprocessor"},
    {"Zc:preprocessor-", 0, 1924, SAME, ""},
    {"experimental:preprocessor", 0, 1914, REFUSE, ""},
    {"experimental:preprocessor", 1926, EVER, SAME, "/Zc:preprocessor"},
    {"external:I*", 0, 1912, SAME, "/I%"},
    {"external:I*", 0, 1928, SAME, "/experimental:external /external:I%"},
    {"external:*", 0, 1912, SAME, ""},
    {"external:*", 0, 1928, SAME, "/experimental:external /external:%"},
    {"experimental:external", 0, 1912, SAME, ""},
    {"arch:AVX512", 0, 1910, REFUSE, ""},
    {"arch:AVX10.1", 0, 1942, REFUSE, ""},
    {"arch:AVX10.2", 0, 1949, REFUSE, ""},
    {"arch:SSE4.2", 0, 1939, NEAREST, ""},
    {"permissive", 0, 1900, SAME, ""},
    {"permissive-", 0, 1900, NEAREST, ""},
    {"Zc:twoPhase-", 0, 1910, SAME, ""},
    {"Zc:__cplusplus", 0, 1913, NEAREST, ""},
    {"Zc:__cplusplus-", 0, 1913, SAME, ""},
    {"Zc:char8_t", 0, 1920, REFUSE, ""},
    {"Zc:char8_t-", 0, 1920, SAME, ""},
    {"Zc:lambda", 0, 1927, NEAREST, ""},
    {"Zc:lambda-", 0, 1927, SAME, ""},
    {"diagnostics:*", 0, 1900, SAME, ""},
    {"JMC*", 0, 1914, SAME, ""},
    {"Ob3", 0, 1919, SAME, "/Ob2"},
    {"fp:contract", 0, 1929, SAME, ""},
    {"openmp:experimental", 0, 1919, NEAREST, "/openmp"},
    {"openmp:llvm", 0, 1927, NEAREST, "/openmp"},
    {"Qspectre", 0, 1911, REFUSE, ""},
    {"fsanitize=address", 0, 1927, REFUSE, ""},
    {"sourceDependencies*", 0, 1926, REFUSE, ""},
    {"scanDependencies*", 0, 1931, REFUSE, ""},
    {0},
};

static const struct gap linker_gaps[] = {
    {"debug:fastlink", 1950, EVER, SAME, "/DEBUG:FULL"},
    {"cetcompat", 0, 1919, REFUSE, ""},
    {"cetcompat:no", 0, 1919, SAME, ""},
    {0},
};

static const struct gap *find_gap(const char *word, bool for_linker, unsigned msc_ver) {
    if (*word != '/' && *word != '-')
        return NULL;
    const char *flag = for_linker ? text_lower(word + 1) : word + 1;
    for (const struct gap *gap = for_linker ? linker_gaps : compiler_gaps; gap->flag; gap++)
        if (msc_ver >= gap->first && msc_ver <= gap->last && text_matches(flag, gap->flag))
            return gap;
    return NULL;
}

static void add_replacement(struct strings *output, const struct gap *gap, const char *word) {
    struct strings words = text_split(gap->replacement, " ");
    LIST_FOR_EACH(replacement, words)
        strings_add(output, text_replace(*replacement, "%", word + 1 + strcspn(gap->flag, "*")));
}

static void adjust(struct argument *argument, bool for_linker, unsigned msc_ver) {
    struct strings output = {0};
    const char *reason = NULL;
    bool differs = false;
    LIST_FOR_EACH(word, argument->output) {
        const struct gap *gap = find_gap(*word, for_linker, msc_ver);
        if (!gap) {
            strings_add(&output, *word);
            continue;
        }
        /* What follows the standard itself only brings cl nearer to gcc. */
        if (argument->dialect == DIALECT_GNU && argument->role == ROLE_STANDARD && word != argument->output.items) {
            reason = reason ? reason : text_format("Visual C++ %u.%02u has no %s", msc_ver / 100, msc_ver % 100, *word);
            continue;
        }
        reason = text_format("Visual C++ %u.%02u has no %s", msc_ver / 100, msc_ver % 100, *word);
        if (gap->remedy == REFUSE) {
            argument_refuse(argument, text_concat(reason, "; choose a newer toolset with vcwrap init --toolset"));
            return;
        }
        differs |= gap->remedy == NEAREST;
        add_replacement(&output, gap, *word);
    }
    if (reason && output.count)
        argument_translate(argument, output, text_format("%s, and gets %s instead", reason, strings_join(output, " ")));
    else if (reason)
        argument_drop(argument, reason);
    argument->warns |= differs;
}

void msvc_versions_adjust(struct invocation *invocation, unsigned msc_ver) {
    bool is_compiler = invocation_compiles(invocation);
    if (!is_compiler && invocation->tool != TOOL_LINK)
        return;
    LIST_FOR_EACH(argument, *invocation)
        if (!argument->by_setting && argument->role != ROLE_INPUT)
            adjust(argument, !is_compiler || argument->for_linker, msc_ver);
}

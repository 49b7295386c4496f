#include "wrappers/options/shared_spellings.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/options/option.h"

#include <stdint.h>
#include <string.h>

/* cl has no such levels. Its own /Wall warns in every system header, which nobody who types -Wall wants. */
static const char always_gnu[] = "-Wall -O -O0 -O3 -O4 -Oz -Ofast";
static const char gnu_among_gnu[] = "-Os -Og -P";
static const char always_cl[] =
    "-openmp -openmp- -openmp:llvm -openmp:experimental -utf-8 -link -guard:cf -options:strict";

bool shared_spellings_always_cl(const char *word) {
    return text_among(word, always_cl);
}

static bool is_only_gnu(const char *word) {
    if (*word != '-' || !word[1] || !strchr("OWfmosx", word[1]))
        return false;
    return text_among(word, always_gnu) ||
           (!option_find(&cl_options, word, "").option && option_find(&gnu_options, word, "").option);
}

/* What follows gcc's -MT is a target of make. What follows cl's is another option, or a source. */
static bool is_make_target(const char *word) {
    const char *suffix = text_lower(path_suffix(word));
    if (*word == '-' || text_among(suffix, ".c .cc .cpp .cxx .cu"))
        return false;
    return *word != '/' || (text_among(suffix, ".o .obj .d") && !text_after(word, "/Fo"));
}

static size_t distance(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

/* One -MD asks for the file that -MF names. Any other chooses the runtime library. */
static void mark_dependency_options(struct strings words, size_t file, bool *is_gnu) {
    size_t nearest = SIZE_MAX;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_equal(word, "-MD") && distance(i, file) < distance(nearest, file))
            nearest = i;
        else if (text_equal(word, "-MT"))
            is_gnu[i] = i + 1 < words.count && is_make_target(words.items[i + 1]);
        else if (text_equal(word, "-MP"))
            is_gnu[i] = true;
    }
    if (nearest != SIZE_MAX && !strings_contain(words, "-MMD"))
        is_gnu[nearest] = true;
}

static bool any_is_only_gnu(struct strings words) {
    LIST_FOR_EACH(word, words)
        if (is_only_gnu(*word))
            return true;
    return false;
}

const bool *shared_spellings_of_gnu(struct strings words) {
    bool *is_gnu = arena_allocate(words.count + 1);
    size_t file = SIZE_MAX;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (*word != '-')
            continue;
        is_gnu[i] = text_among(word, always_gnu) || (text_among(word, gnu_among_gnu) && any_is_only_gnu(words));
        if (text_equal(word, "-W")) /* cl's takes a level */
            is_gnu[i] = i + 1 == words.count || !text_among(words.items[i + 1], "0 1 2 3 4");
        if (text_after(word, "-MF"))
            file = i;
    }
    if (file != SIZE_MAX)
        mark_dependency_options(words, file, is_gnu);
    return is_gnu;
}

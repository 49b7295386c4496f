#include "wrappers/backends/msvc/versions.h"

#include "support/base/text.h"

static const struct gap *gap_of(const struct argument *argument, unsigned msc_ver) {
    for (const struct gap *gap = argument->option ? argument->option->gaps : NULL; gap && gap->last; gap++)
        if (msc_ver >= gap->first && msc_ver <= gap->last &&
            (!gap->value || text_equal_any_case(argument->value, gap->value)))
            return gap;
    return NULL;
}

struct verdict msvc_versions_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    unsigned msc_ver = judge->toolchain->lock.msc_ver;
    const struct gap *gap = gap_of(argument, msc_ver);
    if (!gap)
        return usual;
    const char *reason = text_format("Visual C++ %u.%02u has no %s", msc_ver / 100, msc_ver % 100, *usual.words.items);
    /* What comes with one of gcc's standards only brings cl nearer to gcc. */
    if (argument->is_implied && judge->invocation->items[argument->origin].role == ROLE_STANDARD)
        return verdict_drop(reason);
    if (gap->remedy == REMEDY_REFUSE)
        return verdict_refuse(text_concat(reason, "; choose a newer toolset with vcwrap init --toolset"));
    struct strings words = option_fill(gap->replacement, argument->value, "");
    struct verdict verdict = verdict_drop(reason);
    if (words.count)
        verdict = verdict_translate(argument, words,
                                    text_format("%s, and gets %s instead", reason, strings_join(words, " ")));
    verdict.warns = gap->remedy == REMEDY_NEAREST;
    return verdict;
}

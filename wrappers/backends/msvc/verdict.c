#include "wrappers/backends/msvc/verdict.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/function_macros.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/program_database.h"
#include "wrappers/options/policy.h"
#include "wrappers/options/translate.h"

static const struct gap *gap_of(const struct argument *argument, unsigned msc_ver) {
    for (const struct gap *gap = argument->option ? argument->option->gaps : NULL; gap && gap->last; gap++)
        if (msc_ver >= gap->first && msc_ver <= gap->last &&
            (!gap->value || text_equal_any_case(argument->value, gap->value)))
            return gap;
    return NULL;
}

/* `usual` is the verdict for a toolset that has the option. */
static struct verdict for_version(const struct judge *judge, const struct argument *argument, struct verdict usual) {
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

static bool hides_a_header(const char *directory, struct strings system_folders) {
    struct strings names = os_list(directory);
    LIST_FOR_EACH(name, names)
        LIST_FOR_EACH(folder, system_folders)
            if (file_exists(path_join(*folder, *name)) && file_exists(path_join(directory, *name)))
                return true;
    return false;
}

/* cl has no option that puts a directory behind the system's. */
static bool comes_late(const struct judge *judge, const struct argument *argument) {
    if (!invocation_compiles(judge->invocation) || judge->invocation->is_cuda)
        return false;
    return argument_is(argument, DIALECT_GNU, "-idirafter") ||
           (argument->role == ROLE_QUOTE_INCLUDE && hides_a_header(argument->value, judge->toolchain->local.include));
}

struct verdict msvc_verdict(const struct judge *judge, const struct argument *argument) {
    const struct invocation *invocation = judge->invocation;
    struct verdict usual = translate_argument(judge, argument);
    if (!usual.words.count)
        return usual;
    if (argument->role == ROLE_INPUT && invocation->tool == TOOL_CC && text_equal(argument->value, "-"))
        return verdict_refuse("cl cannot read a source from standard input; name a file");
    if (function_macros_take(invocation, argument))
        return verdict_drop("cl gets it in a header");
    if (comes_late(judge, argument))
        return verdict_drop("it goes to the end of INCLUDE, behind the system's headers");
    if (msvc_database_is_asked_for(argument) && msvc_host_is_bazel(invocation))
        return verdict_translate(argument, STRINGS("/Z7"), "Bazel keeps no PDB that a compile writes");
    return policy_translates(judge->toolchain) && invocation->tool != TOOL_LIB ? for_version(judge, argument, usual)
                                                                               : usual;
}

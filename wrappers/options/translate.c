#include "wrappers/options/translate.h"

#include "support/base/text.h"
#include "wrappers/options/gnu_for_cl.h"
#include "wrappers/options/linker_pieces.h"

#include <string.h>

static bool means_something_to_a_linker(enum role role) {
    return role == ROLE_LINKER || role == ROLE_LIBRARY || role == ROLE_LIBRARY_PATH || role == ROLE_OUTPUT;
}

static bool means_something_to_an_assembler(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU && (argument->role == ROLE_OUTPUT || argument->role == ROLE_QUOTE_INCLUDE);
}

/* Why an argument has no place in this call, whatever its row says; or NULL. */
static const char *why_misplaced(const struct judge *judge, const struct argument *argument) {
    const struct invocation *invocation = judge->invocation;
    bool links = argument->for_linker || invocation->tool == TOOL_LINK || invocation->tool == TOOL_LIB;
    bool is_gnu = argument->dialect == DIALECT_GNU;
    if (argument->role == ROLE_CUDA)
        return "this is not a CUDA compile";
    if (argument->for_linker && invocation->mode != MODE_LINK)
        return "nothing is linked";
    if (judge->to_gnu && !is_gnu && !*argument->words.items[argument->words.count - 1])
        return "it is empty"; /* a bare -I would take the next argument */
    if (!argument->option)
        return NULL;
    if (invocation->is_for_nvcc && argument->role == ROLE_LANGUAGE && text_among(argument->value, "cuda cu"))
        return "nvcc is already at work";
    if (invocation->tool == TOOL_ML && argument->dialect != DIALECT_ML && !means_something_to_an_assembler(argument))
        return "it is for a compiler, not an assembler";
    bool for_windows = judge->toolchain->settings.backend->abi != ABI_LINUX;
    if (argument->role == ROLE_NOT_WINDOWS && for_windows && (judge->to_gnu || links))
        return argument->option->note ? argument->option->note : "this back end has no use for it";
    if (links && !judge->to_gnu && is_gnu && !means_something_to_a_linker(argument->role))
        return "it is for a compiler, and the linker ignores it";
    return NULL;
}

static bool is_served_by_the_wrapper(const struct judge *judge, const struct argument *argument) {
    return argument->role == ROLE_EXPORT_ALL || argument->role == ROLE_PRECOMPILED ||
           argument_is(argument, DIALECT_CL, "link") || (argument->role == ROLE_DEPENDENCY && judge->to_gnu);
}

static struct verdict translate_alone(const struct judge *judge, const struct argument *argument) {
    const struct invocation *invocation = judge->invocation;
    bool is_own = (argument->dialect == DIALECT_GNU) == judge->to_gnu;
    if (argument->role == ROLE_INPUT && (!argument->option || !is_own))
        return argument->value == argument->words.items[0]
                   ? verdict_pass(argument)
                   : verdict_translate(argument, STRINGS(argument->value), NULL);
    if (argument->option && is_served_by_the_wrapper(judge, argument))
        return verdict_of_row(argument);
    if (argument->option && !judge->to_gnu)
        return gnu_for_cl_verdict(invocation, argument);
    if (is_own)
        return verdict_pass(argument);
    if (argument->option)
        return verdict_of_row(argument);
    /* gcc stops, as the probes of build systems expect. */
    bool is_strict = invocation->tool == TOOL_CC && argument->dialect != DIALECT_CL;
    return is_strict ? verdict_refuse("it is an unknown option") : verdict_ignore(OPTION_UNKNOWN);
}

struct verdict translate_argument(const struct judge *judge, const struct argument *argument) {
    if (judge->invocation->tool == TOOL_OTHER)
        return argument->role == ROLE_DEPENDENCY ? verdict_of_row(argument) : verdict_pass(argument);
    if (argument->is_piece)
        return linker_piece_verdict(judge, argument);
    const char *misplaced = why_misplaced(judge, argument);
    if (misplaced)
        return verdict_drop(misplaced);
    if (argument->pieces)
        return linker_pieces_verdict(judge, argument);
    struct verdict verdict = translate_alone(judge, argument);
    return argument->is_whole && !judge->to_gnu ? linker_whole_archive(argument, verdict) : verdict;
}

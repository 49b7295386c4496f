#include "wrappers/options/translate.h"

#include "support/base/text.h"
#include "wrappers/options/gnu_for_cl.h"
#include "wrappers/options/translate_linker.h"

void translate_by_row(struct argument *argument) {
    const struct option *option = argument->option;
    if (!option->translation)
        argument_refuse(argument, option->note);
    else if (!*option->translation)
        argument_drop(argument, option->note);
    else
        argument_translate(argument, option_fill(option->translation, argument->value, argument->words.items[0]),
                           option->note);
    argument->warns = !argument->by_setting && text_equal(option->note, OPTION_UNKNOWN);
}

static bool is_gnu(enum dialect dialect) {
    return dialect == DIALECT_GNU || dialect == DIALECT_NVCC;
}

static bool means_something_to_a_linker(enum role role) {
    return role == ROLE_LINKER || role == ROLE_LIBRARY || role == ROLE_LIBRARY_PATH || role == ROLE_OUTPUT;
}

static bool means_something_to_an_assembler(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU && (argument->role == ROLE_OUTPUT || argument->role == ROLE_QUOTE_INCLUDE);
}

static bool has_no_linker(const struct invocation *invocation, const struct argument *argument) {
    return argument->for_linker && invocation->mode != MODE_LINK;
}

/* Why an argument has no place in this call, whatever its row says; or NULL. */
static const char *why_misplaced(const struct invocation *invocation, const struct argument *argument, bool to_gnu,
                                 bool for_windows) {
    bool links = argument->for_linker || invocation->tool == TOOL_LINK || invocation->tool == TOOL_LIB;
    if (argument->role == ROLE_CUDA)
        return "this is not a CUDA compile";
    if (has_no_linker(invocation, argument))
        return "nothing is linked";
    if (to_gnu && !is_gnu(argument->dialect) &&
        !*argument->words.items[argument->words.count - 1]) /* a bare -I would take the next argument */
        return "it is empty";
    if (!argument->option)
        return NULL;
    if (invocation->tool == TOOL_ML && argument->dialect != DIALECT_ML && !means_something_to_an_assembler(argument))
        return "it is for a compiler, not an assembler";
    if (argument->role == ROLE_NOT_WINDOWS && for_windows && (to_gnu || links))
        return argument->option->note ? argument->option->note : "this back end has no use for it";
    if (links && !to_gnu && is_gnu(argument->dialect) && !means_something_to_a_linker(argument->role))
        return "it is for a compiler, and the linker ignores it";
    return NULL;
}

static bool is_served_by_the_wrapper(const struct argument *argument, bool to_gnu) {
    return argument->role == ROLE_EXPORT_ALL || argument_is(argument, DIALECT_CL, "link") ||
           (argument->role == ROLE_DEPENDENCY && to_gnu);
}

static void translate_one(const struct invocation *invocation, struct argument *argument, bool to_gnu,
                          bool for_windows) {
    const char *misplaced = why_misplaced(invocation, argument, to_gnu, for_windows);
    bool own = is_gnu(argument->dialect) == to_gnu;
    if (misplaced) {
        argument_drop(argument, misplaced);
        if (has_no_linker(invocation, argument) && argument->role != ROLE_LINKER) {
            argument->option = NULL; /* so that no later step takes an -o after /link for the compiler's */
            argument->role = ROLE_PLAIN;
        }
    } else if (argument->role == ROLE_INPUT && (!argument->option || !own)) {
        argument_translate(argument, STRINGS(argument->value), NULL);
    } else if (own && !is_served_by_the_wrapper(argument, to_gnu)) {
        argument_pass(argument);
    } else if (argument->option) {
        translate_by_row(argument);
    } else if (invocation->tool == TOOL_CC) { /* as gcc does, and as the probes of build systems expect */
        argument_refuse(argument, "it is an unknown option");
    } else {
        argument_drop(argument, OPTION_UNKNOWN);
        argument->warns = true;
    }
}

/* /LD and /LDd also choose the runtime library, so cl takes them among its own options, whether it links or not. */
static void keep_before_link(struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument_is(argument, DIALECT_CL, "LD") || argument_is(argument, DIALECT_CL, "LDd"))
            argument->for_linker = false;
}

void translate_arguments(struct invocation *invocation, enum dialect family, bool for_windows) {
    if (invocation->tool == TOOL_OTHER || invocation->tool == TOOL_NVCC) {
        LIST_FOR_EACH(argument, *invocation)
            argument_pass(argument);
        return;
    }
    bool to_gnu = family == DIALECT_GNU && invocation->tool != TOOL_LIB && invocation->tool != TOOL_ML;
    if (!to_gnu) {
        gnu_for_cl_add_defaults(invocation);
        keep_before_link(invocation);
    }
    LIST_FOR_EACH(argument, *invocation)
        if (!argument->by_setting)
            translate_one(invocation, argument, to_gnu, for_windows);
    if (!to_gnu)
        gnu_for_cl_refine(invocation);
    if (for_windows)
        translate_linker_options(invocation, to_gnu);
    invocation->needs_link_marker = !to_gnu && invocation_compiles(invocation);
}

void translate_check_refusals(const struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument->action == ACTION_REFUSE)
            fail("%s is refused: %s (`drop` or `pass` in vcwrap.ini overrides this)",
                 strings_join(argument->words, " "), argument->reason);
}

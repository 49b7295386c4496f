#include "wrappers/backends/llvm/cl_meaning.h"

#include "support/base/pattern.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/translate.h"
#include "wrappers/options/warnings.h"

#include <string.h>

#define LEVELS "w W W0 W1 W2 W3 W4 Wall"

/* Patterns of the rows' spellings. */
static const char *const families[] = {
    "arch:*", "MD MDd MT MTd", LEVELS, "fp:fast fp:precise fp:strict", "std:c++*", "std:c1* std:c9* std:clatest",
};

static bool is_cl(const struct argument *argument, const char *spellings) {
    return argument->dialect == DIALECT_CL && argument->option &&
           pattern_matches_any(argument->option->spelling, spellings);
}

static bool is_list(const struct argument *argument) {
    return argument->role == ROLE_PLAIN && is_cl(argument, "Zc:*") && strchr(argument->words.items[0], ',');
}

void cl_meaning_split_lists(struct invocation *invocation, enum dialect dialect) {
    for (size_t i = 0; i < invocation->count; i++) {
        if (!is_list(&invocation->items[i]))
            continue;
        struct strings words = text_split(invocation->items[i].words.items[0] + strlen("/Zc:"), ",");
        LIST_FOR_EACH(word, words)
            *word = text_concat("/Zc:", *word);
        struct invocation parts = invocation_parse("cl", words);
        translate_arguments(&parts, dialect, true);
        struct invocation whole = *invocation;
        invocation->items = NULL;
        invocation->count = invocation->capacity = 0;
        for (size_t j = 0; j < whole.count; j++) {
            if (j != i || !parts.count)
                LIST_ADD(invocation, whole.items[j]);
            else
                LIST_FOR_EACH(part, parts)
                    LIST_ADD(invocation, *part);
        }
    }
}

static unsigned level_of(const struct invocation *invocation) {
    unsigned long long level = 1;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role != ROLE_WARNING || !is_cl(argument, LEVELS))
            continue;
        if (!text_to_number(*argument->value ? argument->value : argument->option->spelling + 1, &level))
            level = is_cl(argument, "w") ? 0 : WARNING_ON_REQUEST;
    }
    return (unsigned)level;
}

static void refine_warning(const struct invocation *invocation, struct argument *argument) {
    const struct warning *warning = warning_numbered(argument->value);
    bool is_above =
        is_cl(argument, "w1 w2 w3 w4") && (unsigned)(argument->option->spelling[1] - '0') > level_of(invocation);
    if (warning)
        argument_translate(argument,
                           option_fill(is_above ? "-Wno-%" : argument->option->translation, warning->name, ""), NULL);
    else
        argument_drop(argument, "clang has no warning with this number");
}

/* '+' or '-' as the last such letter of an /EH switches it, or 0. */
static char exception_switch(const struct argument *argument, char letter) {
    const char *found = is_cl(argument, "EH") ? strrchr(argument->value, letter) : NULL;
    if (!found)
        return 0;
    return found[1] == '-' ? '-' : '+';
}

static void refine_exceptions(const struct invocation *invocation, struct argument *argument) {
    bool is_structured = exception_switch(argument, 'a') == '+';
    for (const struct argument *later = argument + 1; later < invocation->items + invocation->count; later++)
        is_structured &= !exception_switch(later, 'a') && exception_switch(later, 's') != '+';
    char unwinds = exception_switch(argument, 's');
    if (is_structured)
        argument_refuse(argument,
                        "catch (...) cannot catch Windows' structured exceptions with the GNU ABI; use /EHsc");
    else if (unwinds)
        argument_translate(argument, STRINGS(unwinds == '+' ? "-fexceptions" : "-fno-exceptions"), NULL);
    else
        argument_drop(argument, "only /EHs and /EHs- switch exceptions");
}

static void refine_external_variable(struct argument *argument) {
    const char *value = os_variable(argument->value);
    struct strings output = {0};
    strings_add_each(&output, "-isystem", text_split(value ? value : "", ";"));
    if (output.count)
        argument_translate(argument, output, NULL);
    else
        argument_drop(argument, "the variable names no directory");
}

void cl_meaning_refine(const struct invocation *invocation, struct argument *argument) {
    if (argument->role != ROLE_PLAIN && argument->role != ROLE_WARNING)
        return;
    if (is_cl(argument, "wd we w1 w2 w3 w4"))
        refine_warning(invocation, argument);
    else if (is_cl(argument, "EH"))
        refine_exceptions(invocation, argument);
    else if (is_cl(argument, "external:env:"))
        refine_external_variable(argument);
    else if (is_cl(argument, "*-charset:") && text_among(text_lower(argument->value), "utf-8 utf8 .65001"))
        argument_drop(argument, "clang always uses UTF-8");
}

void cl_meaning_keep_last(struct invocation *invocation) {
    const struct argument *last[COUNT_OF(families)] = {0};
    for (size_t i = invocation->count; i > 0; i--) {
        struct argument *argument = &invocation->items[i - 1];
        if (argument->role != ROLE_PLAIN && argument->role < ROLE_STANDARD)
            continue;
        for (size_t family = 0; family < COUNT_OF(families); family++) {
            if (!is_cl(argument, families[family]))
                continue;
            if (last[family])
                argument_drop(argument, text_format("the later %s overrides it", last[family]->words.items[0]));
            else
                last[family] = argument;
        }
    }
}

/* clang has hundreds of warnings that cl lacks, and /WX would make errors of them. */
static void add_warnings(struct strings *flags, unsigned level) {
    STRINGS_ADD(flags, "-Wno-everything", "-W#pragma-messages", "-W#warnings", "-Wunknown-argument",
                "-Wno-error=unknown-argument");
    for (const struct warning *warning = warnings; warning->name; warning++)
        if (warning->level <= level)
            strings_add(flags, text_concat("-W", warning->name));
    if (level < warning_named("sometimes-uninitialized")->level) /* -Wuninitialized includes it */
        strings_add(flags, "-Wno-sometimes-uninitialized");
}

struct strings cl_meaning_defaults(const struct invocation *invocation) {
    struct strings flags = {0};
    if (invocation->tool != TOOL_CL || invocation->is_cuda)
        return flags;
    strings_add(&flags, "-ffp-contract=off");
    if (!invocation_find(invocation, DIALECT_GNU, "-Wall")) /* which asks for clang's own */
        add_warnings(&flags, level_of(invocation));
    return flags;
}

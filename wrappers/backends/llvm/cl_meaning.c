#include "wrappers/backends/llvm/cl_meaning.h"

#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/warnings.h"

#include <string.h>

static bool is_cl(const struct argument *argument, const char *spellings) {
    return argument->dialect == DIALECT_CL && argument->option &&
           text_matches_any(argument->option->spelling, spellings);
}

static bool is_list(const struct argument *argument) {
    return argument->role == ROLE_PLAIN && is_cl(argument, "Zc:*") && strchr(argument->words.items[0], ',');
}

void cl_meaning_split_lists(struct invocation *invocation) {
    bool has_list = false;
    LIST_FOR_EACH(argument, *invocation)
        has_list |= is_list(argument);
    if (!has_list)
        return;
    struct arguments all = {0};
    LIST_FOR_EACH(argument, *invocation) {
        struct strings words = text_split(is_list(argument) ? *argument->words.items + strlen("/Zc:") : "", ",");
        if (!words.count)
            LIST_ADD(&all, *argument);
        LIST_FOR_EACH(word, words)
            LIST_ADD(&all, *arguments_parse("cl", STRINGS(text_concat("/Zc:", *word))).items);
    }
    invocation_set(invocation, all);
}

static unsigned level_of(const struct invocation *invocation) {
    const struct argument *last = invocation->last_cl[GROUP_LEVEL];
    unsigned long long level = 1;
    if (last && !text_to_number(*last->value ? last->value : last->option->spelling + 1, &level))
        level = is_cl(last, "w") ? 0 : WARNING_ON_REQUEST;
    return (unsigned)level;
}

static struct verdict for_warning(const struct invocation *invocation, const struct argument *argument) {
    const struct warning *warning = warning_numbered(argument->value);
    if (!warning)
        return verdict_drop("clang has no warning with this number");
    bool is_above =
        is_cl(argument, "w1 w2 w3 w4") && (unsigned)(argument->option->spelling[1] - '0') > level_of(invocation);
    return verdict_translate(argument,
                             option_fill(is_above ? "-Wno-%" : argument->option->translation, warning->name, ""), NULL);
}

/* '+' or '-' as the last such letter of an /EH switches it, or 0. */
static char exception_switch(const struct argument *argument, char letter) {
    const char *found = is_cl(argument, "EH") ? strrchr(argument->value, letter) : NULL;
    if (!found)
        return 0;
    return found[1] == '-' ? '-' : '+';
}

static struct verdict for_exceptions(const struct invocation *invocation, const struct argument *argument) {
    bool is_structured = exception_switch(argument, 'a') == '+';
    for (const struct argument *later = argument + 1; later < invocation->items + invocation->count; later++)
        is_structured &= !exception_switch(later, 'a') && exception_switch(later, 's') != '+';
    char unwinds = exception_switch(argument, 's');
    if (is_structured)
        return verdict_refuse("catch (...) cannot catch Windows' structured exceptions with the GNU ABI; use /EHsc");
    if (!unwinds)
        return verdict_drop("only /EHs and /EHs- switch exceptions");
    return verdict_translate(argument, STRINGS(unwinds == '+' ? "-fexceptions" : "-fno-exceptions"), NULL);
}

static struct verdict for_external_variable(const struct argument *argument) {
    const char *value = os_variable(argument->value);
    struct strings words = {0};
    strings_add_each(&words, "-isystem", text_split(value, ";"));
    return words.count ? verdict_translate(argument, words, NULL) : verdict_drop("the variable names no directory");
}

struct verdict cl_meaning_verdict(const struct invocation *invocation, const struct argument *argument) {
    if (argument->role == ROLE_WARNING && is_cl(argument, "wd we w1 w2 w3 w4"))
        return for_warning(invocation, argument);
    if (argument->option->group == GROUP_EXCEPTIONS)
        return for_exceptions(invocation, argument);
    if (argument_is(argument, DIALECT_CL, "external:env:"))
        return for_external_variable(argument);
    if (text_ends(argument->option->spelling, "-charset:") &&
        text_among(text_lower(argument->value), "utf-8 utf8 .65001"))
        return verdict_drop("clang always uses UTF-8");
    return verdict_of_row(argument);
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

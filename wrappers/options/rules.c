#include "wrappers/options/rules.h"

#include "support/base/quoting.h"
#include "support/base/text.h"
#include "wrappers/options/verdict.h"

#include <string.h>

/* Windows quoting on every host, so that a backslash in a path is itself. */
static struct strings words_of(const char *text) {
    return quoting_split(QUOTING_WINDOWS, text);
}

struct rules rules_of(const struct settings *settings, const char *section) {
    struct rules rules = {0};
    LIST_FOR_EACH(entry, settings->values) {
        if (!text_equal(entry->section, section))
            continue;
        const char *arrow = text_equal(entry->key, "replace") ? strstr(entry->value, "=>") : NULL;
        if (text_equal(entry->key, "add"))
            strings_extend(&rules.added, words_of(entry->value));
        else if (arrow)
            LIST_ADD(&rules, (struct rule){entry, words_of(text_copy(entry->value, (size_t)(arrow - entry->value))),
                                           words_of(arrow + 2)});
        else
            LIST_ADD(&rules, (struct rule){entry, words_of(entry->value), {0}});
    }
    return rules;
}

const struct rule *rules_find(const struct rules *rules, const struct argument *argument) {
    struct strings words = argument->words;
    const char *whole = rules->count && words.count > 1 ? strings_join(words, " ") : words.items[0];
    LIST_FOR_EACH(rule, *rules)
        LIST_FOR_EACH(pattern, rule->patterns)
            if (text_matches(words.items[0], *pattern) || text_matches(whole, *pattern))
                return rule;
    return NULL;
}

static bool passes(const struct rule *rule) {
    return text_equal(rule->entry->key, "pass");
}

struct verdict rule_verdict(const struct rule *rule, const struct argument *argument) {
    struct verdict verdict = passes(rule) ? verdict_pass(argument) : verdict_drop(NULL);
    verdict.reason = text_format("vcwrap.ini:%u says %s = %s", rule->entry->line, rule->entry->key, rule->entry->value);
    return verdict;
}

/* Only `pass` applies to what the rules themselves bring, so that none can loop. */
static void add_words(struct arguments *ruled, const struct rules *rules, const char *name, struct strings words,
                      bool for_linker) {
    struct arguments added = arguments_parse(for_linker ? "link" : name, words);
    LIST_FOR_EACH(argument, added) {
        const struct rule *rule = rules_find(rules, argument);
        if (rule && passes(rule))
            argument_settle(argument, rule_verdict(rule, argument));
        argument->for_linker |= for_linker;
        LIST_ADD(ruled, *argument);
    }
}

void rules_read(const struct settings *settings, struct invocation *invocation) {
    static const char *const sections[] = {
        [TOOL_CL] = "compile",  [TOOL_CC] = "compile", [TOOL_LINK] = "link", [TOOL_LIB] = "archive",
        [TOOL_ML] = "assemble", [TOOL_NVCC] = "",      [TOOL_OTHER] = ""};
    bool only_links =
        invocation->tool == TOOL_CC && invocation->mode == MODE_LINK && !invocation_has_source(invocation, NULL);
    struct rules rules = rules_of(settings, only_links ? "link" : sections[invocation->tool]);
    if (!rules.count && !rules.added.count)
        return;
    struct arguments ruled = {0};
    LIST_FOR_EACH(argument, *invocation) {
        const struct rule *rule = rules_find(&rules, argument);
        LIST_ADD(&ruled, *argument);
        if (!rule)
            continue;
        argument_settle(&ruled.items[ruled.count - 1], rule_verdict(rule, argument));
        add_words(&ruled, &rules, invocation->name, rule->replacement, argument->for_linker);
    }
    add_words(&ruled, &rules, invocation->name, rules.added, false);
    invocation_set(invocation, ruled);
}

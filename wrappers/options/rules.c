#include "wrappers/options/rules.h"

#include "support/base/quoting.h"
#include "support/base/text.h"

#include <string.h>

struct rule {
    const struct ini_entry *entry;
    struct strings patterns, replacement;
};

struct rules {
    LIST_OF(struct rule);
    struct strings added;
};

/* Windows quoting on every host, so that a backslash in a path is itself. */
static struct strings words_of(const char *text) {
    return quoting_split(QUOTING_WINDOWS, text);
}

static struct rules read_rules(const struct settings *settings, const char *section) {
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

static const struct rule *find_rule(const struct rules *rules, struct strings words) {
    const char *whole = words.count > 1 ? strings_join(words, " ") : words.items[0];
    LIST_FOR_EACH(rule, *rules)
        LIST_FOR_EACH(pattern, rule->patterns)
            if (text_matches(words.items[0], *pattern) || text_matches(whole, *pattern))
                return rule;
    return NULL;
}

static bool passes(const struct rule *rule) {
    return text_equal(rule->entry->key, "pass");
}

static void settle(struct argument *argument, const struct rule *rule) {
    if (!passes(rule))
        argument_drop(argument, NULL);
    else
        argument_pass(argument);
    argument->reason =
        text_format("vcwrap.ini:%u says %s = %s", rule->entry->line, rule->entry->key, rule->entry->value);
    argument->by_setting = true;
    argument->role = ROLE_PLAIN;
    argument->option = NULL;
}

/* Only `pass` applies to what the rules themselves bring, so that none can loop. */
static void add_words(struct invocation *invocation, const struct rules *rules, struct strings words, bool for_linker) {
    struct invocation added = invocation_parse(for_linker ? "link" : invocation->name, words);
    LIST_FOR_EACH(argument, added) {
        const struct rule *rule = find_rule(rules, argument->words);
        if (rule && passes(rule))
            settle(argument, rule);
        argument->for_linker |= for_linker;
        LIST_ADD(invocation, *argument);
    }
}

void rules_apply(const struct settings *settings, struct invocation *invocation) {
    static const char *const sections[] = {
        [TOOL_CL] = "compile",  [TOOL_CC] = "compile", [TOOL_LINK] = "link", [TOOL_LIB] = "archive",
        [TOOL_ML] = "assemble", [TOOL_NVCC] = "",      [TOOL_OTHER] = ""};
    bool only_links = invocation->tool == TOOL_CC && invocation->mode == MODE_LINK;
    LIST_FOR_EACH(argument, *invocation)
        only_links = only_links && (argument->role != ROLE_INPUT || !invocation_language_of(invocation, argument));
    struct rules rules = read_rules(settings, only_links ? "link" : sections[invocation->tool]);
    if (!rules.count && !rules.added.count)
        return;

    struct invocation ruled = {.name = invocation->name, .tool = invocation->tool};
    LIST_FOR_EACH(argument, *invocation) {
        const struct rule *rule = find_rule(&rules, argument->words);
        if (rule)
            settle(argument, rule);
        LIST_ADD(&ruled, *argument);
        if (rule)
            add_words(&ruled, &rules, rule->replacement, argument->for_linker);
    }
    add_words(&ruled, &rules, rules.added, false);
    invocation_summarize(&ruled);
    *invocation = ruled;
}

struct strings rules_apply_to_command(const struct settings *settings, const char *section, struct strings argv,
                                      size_t first) {
    struct rules rules = read_rules(settings, section);
    struct strings ruled = strings_from(argv.items, first);
    for (size_t i = first; i < argv.count; i++) {
        const struct rule *rule = find_rule(&rules, STRINGS(argv.items[i]));
        if (!rule || passes(rule))
            strings_add(&ruled, argv.items[i]);
        else
            strings_extend(&ruled, rule->replacement);
    }
    strings_extend(&ruled, rules.added);
    return ruled;
}

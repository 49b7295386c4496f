/* The flag rules of vcwrap.ini: add, pass, drop and replace. A pattern may hold `*`. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/settings.h"

struct rule {
    const struct ini_entry *entry;
    struct strings patterns, replacement;
};

struct rules {
    LIST_OF(struct rule);
    struct strings added;
};

struct rules rules_of(const struct settings *settings, const char *section);

/* The first rule that matches, or NULL. */
const struct rule *rules_find(const struct rules *rules, const struct argument *argument);
/* A pass, or else a drop. What replaces the argument is the caller's to read. */
struct verdict rule_verdict(const struct rule *rule, const struct argument *argument);

/* Applies the rules of the tool's section. What they bring is read like the caller's own arguments. */
void rules_read(const struct settings *settings, struct invocation *invocation);

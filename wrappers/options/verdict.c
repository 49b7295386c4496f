#include "wrappers/options/verdict.h"

#include "support/base/text.h"
#include "wrappers/options/policy.h"

#include <string.h>

struct verdict verdict_pass(const struct argument *argument) {
    return (struct verdict){.action = ACTION_PASS, .words = strings_tail(argument->words, 0)};
}

struct verdict verdict_translate(const struct argument *argument, struct strings words, const char *reason) {
    bool same = words.count == argument->words.count;
    for (size_t i = 0; same && i < words.count; i++)
        same = strcmp(words.items[i], argument->words.items[i]) == 0;
    return (struct verdict){.action = same ? ACTION_PASS : ACTION_TRANSLATE, .words = words, .reason = reason};
}

struct verdict verdict_produce(const struct argument *argument, const struct option_table *table, struct strings words,
                               const char *reason) {
    struct verdict verdict = verdict_translate(argument, words, reason);
    struct arguments *parts = arena_allocate(sizeof *parts);
    *parts = arguments_produce(table, words);
    verdict.parts = parts;
    return verdict;
}

struct verdict verdict_drop(const char *reason) {
    return (struct verdict){.action = ACTION_DROP, .reason = reason};
}

struct verdict verdict_ignore(const char *reason) {
    return (struct verdict){.action = ACTION_DROP, .reason = reason, .warns = true};
}

struct verdict verdict_refuse(const char *reason) {
    return (struct verdict){.action = ACTION_REFUSE, .reason = reason};
}

struct verdict verdict_of_row(const struct argument *argument) {
    const struct option *row = argument->option;
    if (!row->translation)
        return verdict_refuse(row->note);
    if (!*row->translation)
        return text_equal(row->note, OPTION_UNKNOWN) ? verdict_ignore(row->note) : verdict_drop(row->note);
    return verdict_translate(argument, option_fill(row->translation, argument->value, argument->words.items[0]),
                             row->note);
}

static struct verdict verdict_of(const struct judge *judge, const struct argument *argument) {
    if (!judge->is_second && argument->ruling)
        return *argument->ruling;
    if (!judge->is_second && policy_passes(judge->toolchain, judge->invocation, argument))
        return verdict_pass(argument);
    return judge->by_row(judge, argument);
}

/* Adds to `sent` what the tool gets. The verdict on an argument that has parts is the sum of theirs. */
static struct verdict decide(const struct judge *judge, const struct argument *argument, size_t origin,
                             struct arguments *sent) {
    struct verdict verdict = verdict_of(judge, argument);
    if (!verdict.parts) {
        struct argument leaf = *argument;
        leaf.words = verdict.words;
        leaf.origin = origin;
        if (leaf.words.count)
            LIST_ADD(sent, leaf);
        return verdict;
    }
    struct strings words = {0};
    const char *reason = verdict.reason;
    bool warns = verdict.warns;
    LIST_FOR_EACH(each, *verdict.parts) {
        struct argument part = *each;
        part.origin = origin;
        part.is_produced = true;
        part.is_implied = each != verdict.parts->items;
        part.for_linker =
            part.dialect != DIALECT_NVCC &&
            (argument->for_linker || (part.dialect == DIALECT_LINK && invocation_compiles(judge->invocation)));
        struct verdict own = decide(judge, &part, origin, sent);
        if (own.action == ACTION_REFUSE)
            return own;
        strings_extend(&words, own.words);
        reason = own.reason && (own.warns || !warns) ? own.reason : reason;
        warns |= own.warns;
    }
    verdict = words.count ? verdict_translate(argument, words, reason)
                          : verdict_drop(reason ? reason : "it is read together with its neighbour");
    verdict.warns = warns;
    return verdict;
}

const struct invocation *verdict_decide(struct judge judge) {
    size_t count = judge.invocation->count;
    struct invocation *decided = arena_allocate(sizeof *decided);
    struct verdict *verdicts = arena_allocate(count * sizeof *verdicts);
    *decided = *judge.invocation;
    decided->verdicts = verdicts;
    decided->sent = (struct arguments){arena_allocate(count * sizeof(struct argument)), 0, count};
    for (size_t i = 0; i < count; i++)
        verdicts[i] = decide(&judge, &decided->items[i], i, &decided->sent);
    return decided;
}

const struct verdict *verdict_on(const struct invocation *invocation, const struct argument *argument) {
    return &invocation->verdicts[argument - invocation->items];
}

void verdict_check_refusals(const struct invocation *invocation) {
    for (size_t i = 0; i < invocation->count; i++)
        if (invocation->verdicts[i].action == ACTION_REFUSE)
            fail("%s is refused: %s (`drop` or `pass` in vcwrap.ini overrides this)",
                 strings_join(invocation->items[i].words, " "), invocation->verdicts[i].reason);
}

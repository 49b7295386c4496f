/* One verdict for each argument, from one function, which asks in this order: the user's rule, the policy, the row. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

struct verdict verdict_pass(const struct argument *argument);
/* `reason` may be NULL. If `words` are what was given, the action is a pass. */
struct verdict verdict_translate(const struct argument *argument, struct strings words, const char *reason);
/* The same, but each of `words` is an option of the table, and is judged in its turn. */
struct verdict verdict_produce(const struct argument *argument, const struct option_table *table, struct strings words,
                               const char *reason);
struct verdict verdict_drop(const char *reason);
/* A drop whose reason is printed. */
struct verdict verdict_ignore(const char *reason);
/* The reason names the cause and the fix. The run ends before any command starts. */
struct verdict verdict_refuse(const char *reason);
/* The translation, drop or refusal in the argument's row. */
struct verdict verdict_of_row(const struct argument *argument);

struct judge {
    const struct toolchain *toolchain;
    const struct invocation *invocation;
    bool to_gnu; /* the real tool speaks GNU's dialect, and not Microsoft's */
    /* What the real tool makes of an argument's row. It depends on the call alone, and on no other verdict. */
    struct verdict (*by_row)(const struct judge *judge, const struct argument *argument);
    const void *context;
    bool is_second; /* it builds on the verdicts of another judge, who has applied the rule and the policy */
};

/* The judge's invocation, with its `verdicts` and `sent`. */
const struct invocation *verdict_decide(struct judge judge);

/* The verdict on one of a decided call's own arguments. */
const struct verdict *verdict_on(const struct invocation *invocation, const struct argument *argument);

/* Ends the run at the first refused argument. */
void verdict_check_refusals(const struct invocation *invocation);

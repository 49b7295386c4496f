/* What cl's options need, beyond their rows, to keep their meaning for clang. */
#pragma once
#include "wrappers/options/invocation.h"

/* Makes an argument of each part of /Zc:a,b. The new ones are as the tables leave them for `dialect`. */
void cl_meaning_split_lists(struct invocation *invocation, enum dialect dialect);

/* Revises a translation for the GNU driver that depends on the option's value. */
void cl_meaning_refine(const struct invocation *invocation, struct argument *argument);

/* Drops each option that cl would let a later one override, where their translations would add up. */
void cl_meaning_keep_last(struct invocation *invocation);

/* In the GNU dialect: cl's warnings at the caller's level, and its floating point. */
struct strings cl_meaning_defaults(const struct invocation *invocation);

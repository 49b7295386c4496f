/* What cl's options need, beyond their rows, to keep their meaning for clang. */
#pragma once
#include "wrappers/options/verdict.h"

/* Makes an argument of each part of /Zc:a,b. */
void cl_meaning_split_lists(struct invocation *invocation);

/* The translation of one of cl's options for the GNU driver. */
struct verdict cl_meaning_verdict(const struct invocation *invocation, const struct argument *argument);

/* In the GNU dialect: cl's warnings at the caller's level, and its floating point. */
struct strings cl_meaning_defaults(const struct invocation *invocation);

/* clang-cl and lld-link, as their differences from cl and link. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/targets.h"

/* Options of clang's GNU driver, as clang-cl takes them. */
struct strings clang_cl_from_gnu(struct strings words);

/* Revises an argument that the tables left as cl or link would want it. */
void clang_cl_adjust_compile(const struct target *target, const struct invocation *invocation,
                             struct argument *argument);
void clang_cl_adjust_link(struct argument *argument);

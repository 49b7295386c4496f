/* clang-cl and lld-link, as their differences from cl and link. */
#pragma once
#include "wrappers/options/verdict.h"

/* Options of clang's GNU driver, as clang-cl takes them. */
struct strings clang_cl_from_gnu(struct strings words);

/* `usual` is what cl or link would get. */
struct verdict clang_cl_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual);

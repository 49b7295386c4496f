/* The flag rules of vcwrap.ini: add, pass, drop and replace. A pattern may hold `*`. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/settings.h"

/* Applies the rules of the tool's section. What they add is translated like the caller's own arguments. */
void rules_apply(const struct settings *settings, struct invocation *invocation);

/* Applies the rules of a section to a finished command, from index `first` on. */
struct strings rules_apply_to_command(const struct settings *settings, const char *section, struct strings argv,
                                      size_t first);

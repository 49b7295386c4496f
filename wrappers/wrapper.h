/* The path of one call: words, then arguments, one verdict each, a plan, its commands, and the run. */
#pragma once
#include "wrappers/options/verdict.h"
#include "wrappers/run/plan.h"

/* Fills `plan` for a call of the tool `name`, and returns what became of the arguments. Some may be refused. */
const struct invocation *wrapper_plan(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan);

/* A program's path as a tool's name: "C:\x\CL.EXE" is "cl". */
const char *wrapper_name_of(const char *program);

/* Acts as the tool `name`. */
_Noreturn void wrapper_run(const char *name, struct strings words);

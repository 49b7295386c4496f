/* A plan as commands to paste into this host's shell: cmd.exe on Windows, else a POSIX shell. */
#pragma once
#include "wrappers/run/plan.h"

/* The lines that make the plan's files, run its steps until one fails, and remove the files again. */
struct strings explain_script(const struct plan *plan);

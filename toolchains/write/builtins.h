#pragma once
#include "toolchains/choose/survey.h"

/* Adds the library of what clang-cl's code calls. It does nothing for another back end. */
void write_builtins(struct survey *survey);

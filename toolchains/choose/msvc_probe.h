/* Inside toolchains/msvc only: asks the recorded tools which of their undocumented flags they have. */
#pragma once
#include "toolchains/choose/survey.h"

/* Records the facts "compiler_flags", "linker_flags", "archiver_flags" and "assembler_flags". */
void msvc_probe(struct survey *survey);

/* What decides an output besides the tools and the search paths: the files that each tool loads or starts, the
 * libraries that a compiler links by itself, and the DLLs that built programs load. */
#pragma once
#include "toolchains/choose/survey.h"

/* Adds them to the lock, for the tools that the survey has recorded. */
void parts_survey(struct survey *survey);

/* Visual Studio's part in `init`. */
#pragma once
#include "toolchains/choose/survey.h"

/* Surveys for the msvc back end. Returns NULL, or, having recorded nothing, why this machine cannot have it.
 * What the user named and is wrong (--vs, --toolset, --sdk) ends the run instead. */
const char *msvc_survey(struct survey *survey);

/* Likewise, but only the headers and libraries, for clang-cl: the "include" and "library" trees, and the facts
 * "toolset" (14.44.35207) and "msc_ver" (1944). */
const char *msvc_survey_libraries(struct survey *survey);

/* Writes VC/ and the environment scripts, for any Windows back end. */
void msvc_write(struct survey *survey);

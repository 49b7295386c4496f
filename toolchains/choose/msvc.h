/* Visual Studio's part in `init`. */
#pragma once
#include "toolchains/choose/survey.h"

/* Like a back end's survey, but only of the headers and libraries, for another compiler than cl. */
const char *msvc_survey_libraries(struct survey *survey);

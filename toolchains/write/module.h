/* What `init --module` tells rules_vcwrap, in lines of NAME=VALUE on standard output. Each function does nothing
 * without that option. The module also needs these facts about a toolchain that cannot be made, so each is told when
 * known. */
#pragma once
#include "toolchains/choose/survey.h"

#define MODULE_NAME "rules_vcwrap"

/* platform, and each toolset or sdk that the settings ask for, as version. */
void module_tell_wishes(const struct survey *survey);

/* cuda, nvcc's version; and each tool and tree outside the directory, whose change calls for a new toolchain. */
void module_tell_findings(const struct survey *survey);
/* One such line. Bazel makes the repository again when a "tool" or anything in a "tree" changes. */
void module_tell(const struct survey *survey, const char *name, const char *value);

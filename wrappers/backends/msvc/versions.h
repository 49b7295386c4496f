/* The options that a toolset lacks or has lost, and what takes their place. */
#pragma once
#include "wrappers/options/verdict.h"

/* `usual` is the verdict for a toolset that has the option. */
struct verdict msvc_versions_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual);

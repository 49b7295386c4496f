/* What Microsoft's tools, in the locked version, make of an argument. */
#pragma once
#include "wrappers/options/verdict.h"

struct verdict msvc_verdict(const struct judge *judge, const struct argument *argument);

/* What the tables make of an argument for cl and link, or for a GNU driver. Each back end starts from this. */
#pragma once
#include "wrappers/options/verdict.h"

struct verdict translate_argument(const struct judge *judge, const struct argument *argument);

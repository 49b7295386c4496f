/* The host compiler's options that change the size, sign or layout of types. nvcc tells the device of none of them. */
#pragma once
#include "support/base/strings.h"

/* The options that make nvcc's front ends agree with a host compiler that gets `host_words`. Ends the run if one of
 * those has no counterpart. `is_cl` says whose dialect they are in. */
struct strings layout_for_device(struct strings host_words, bool is_cl);

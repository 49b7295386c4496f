/* Makes whatever calls a wrapper notice that the toolchain has changed, since it may keep outputs or answers. */
#pragma once
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

/* Ends the run if the caller was set up for another toolchain. Returns the words without the one that says so. */
struct strings callers_check_id(const struct toolchain *toolchain, struct strings words);

/* A compiler cache knows a call by the wrapper's file and by the preprocessed text, and the file shows only the
 * settings of the last `init`. This adds a step that ends such text with a sign of any later edit. */
void callers_sign_preprocessed(const struct toolchain *toolchain, const struct invocation *invocation,
                               struct plan *plan);

/* gcc lets one option quietly override another, where cl would warn, stop, or obey both. */
#pragma once
#include "wrappers/options/invocation.h"

/* Removes the translated words that gcc would not obey. Between two options of cl's own, cl decides. */
void gnu_overrides_apply(struct invocation *invocation);

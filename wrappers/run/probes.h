/* The headers that a compile asked for with __has_include, and did not find. No compiler reports them. */
#pragma once
#include "wrappers/options/invocation.h"

/* Given to the compile that precompiles a header. Its list of headers then has each such name behind PROBED_MARK. */
#define PRECOMPILING_OPTION "--precompiling"
#define PROBED_MARK "--probed="

/* The names that `header` may have asked for, and that none of the call's folders has. Conditions are not evaluated,
 * so there may be too many. A name that is sought beside the header comes with that folder too. */
struct strings probes_absent(const struct invocation *invocation, const char *header, bool is_system);

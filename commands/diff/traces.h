/* Inside diff/ only: the traces that a build's time and place leave as text in any bytes: dates, paths and the names of
 * temporary files, in UTF-8 or UTF-16. */
#pragma once
#include "commands/diff/allowance.h"
#include "commands/diff/compare.h"
#include "support/base/strings.h"

enum { TRACE_CAUSES = CAUSE_TEMPORARY_NAME + 1 };

struct traces {
    struct strings found[TRACE_CAUSES]; /* each once, in order */
    struct string_set seen;
    uint64_t rest; /* a hash of all other bytes but NULs, which pad to whatever length the traces have */
};

/* `allowance` may be NULL. */
struct traces traces_find(struct bytes bytes, struct allowance *allowance);

/* The first trace of this cause that `other` lacks, or NULL. */
const char *traces_only_in(const struct traces *traces, const struct traces *other, enum cause cause);

/* The first piece of a temporary name that changes from run to run. */
const char *traces_random_part(const char *name);

/* `name` with the random digits of temporary names blanked, so that it is the same from each run. */
const char *traces_steady_name(const char *name);

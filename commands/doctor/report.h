/* What the doctor found, and how it is shown. */
#pragma once
#include "support/base/fail.h"
#include "support/base/strings.h"

enum level { LEVEL_OK, LEVEL_WARNING, LEVEL_ERROR };

struct finding {
    enum level level;
    const char *id;         /* stable, for scripts: "cuda-driver" */
    const char *message;    /* what was found; for a problem, its cause */
    const char *fix;        /* what fixes it, a command where there is one; NULL if nothing is wrong */
    struct strings details; /* places and lists, a line each */
    const char *source;     /* where the knowledge behind it is published, or NULL */
};

struct report {
    LIST_OF(struct finding);
};

/* Each returns the new finding, which is valid until the next is added. */
FORMAT_LIKE_PRINTF(3) struct finding *report_ok(struct report *report, const char *id, const char *format, ...);
FORMAT_LIKE_PRINTF(5)
struct finding *report_problem(struct report *report, enum level level, const char *id, const char *fix,
                               const char *format, ...);

size_t report_count(const struct report *report, enum level level);
bool report_has(const struct report *report, const char *id);

/* Messages are wrapped to `columns`, unless that is 0. Fixes and details never are, so that they can be copied. */
const char *report_table(const struct report *report, size_t columns, bool colour);
/* The table as it suits standard output. */
const char *report_shown(const struct report *report);
const char *report_json(const struct report *report);

/* Inside fetch/ only: what the command prints. */
#pragma once
#include "toolchains/fetch/vendors.h"

void summary_offers(struct offers offers, bool as_json);

/* A sentence for each of the `present` parts that `parts` replace or, with `exactly`, leave out. */
struct strings summary_removals(const struct parts *present, const struct parts *parts, bool exactly);

/* The parts, their licences and their size. */
void summary_plan(const struct parts *parts, struct strings removals);

/* The vendors whose licences cover the parts, but for those in `accepted`. */
struct strings summary_unaccepted(const struct parts *parts, struct strings accepted);

/* The `init` line that uses the parts in `directory`. */
void summary_init(const char *directory, const struct parts *parts);
/* `obstacle` says why they cannot be unpacked here or used together, or is NULL. */
void summary_json(const char *directory, const struct parts *parts, struct strings accepted, struct strings removals,
                  const char *obstacle);

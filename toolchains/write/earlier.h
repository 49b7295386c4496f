/* Releases 0.1 and 0.2 kept no ledger, but a list of the files and trees that they wrote, and one of hashes. */
#pragma once
#include "support/base/buffer.h"
#include "wrappers/record/schema.h"

/* The ledger that those lists amount to. It has no stamps. `data` is NULL if the directory has no such lists. */
struct bytes earlier_ledger(const char *directory, const struct local *local);

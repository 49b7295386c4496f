/* Whether two locks stand for the same tools. */
#pragma once
#include "wrappers/record/schema.h"

/* One phrase for each identity key or setting of `wanted` that `found` does not match. A key that `wanted` lacks is one
 * that an earlier release did not record, unless it adds to the toolchain: CUDA, a patch, one more folder. */
struct strings identity_differences(const struct lock *wanted, const struct lock *found);

/* The same for the lock's settings alone, against those of a vcwrap.ini. */
struct strings identity_setting_differences(const struct lock *lock, const struct settings *settings);

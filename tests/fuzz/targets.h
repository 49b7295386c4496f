/* One target for each family of parsers. libFuzzer runs them, and the unit tests replay tests/fuzz/seeds/NAME. */
#pragma once
#include "support/base/buffer.h"
#include "wrappers/record/toolchain.h"

struct fuzz_target {
    const char *name;
    void (*run)(struct bytes input);
};

/* Ends with a zeroed row. */
extern const struct fuzz_target fuzz_targets[];

/* Returns the refusal, which is a right answer to bad input, or NULL. A broken property aborts. */
const char *fuzz_run(const struct fuzz_target *target, struct bytes input);

/* For planning only: its tools do not exist. `settings` is more text for its vcwrap.ini. */
struct toolchain fuzz_toolchain(const struct backend *backend, const char *settings);

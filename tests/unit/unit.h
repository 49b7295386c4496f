/* Unit tests, on Check. They run from the repository's root, on Linux and as a Windows program. */
#pragma once
#include "support/base/strings.h"

#include <check.h>
#undef fail /* deprecated in Check, and the name of a function here */

void unit_register(const char *file, const TTest *const *test, int repeats);

/* Defines a test and registers it in the suite of its file. The body runs `repeats` times, with `_i` counting. */
#define UNIT_LOOP_TEST(name, repeats)                                                                                  \
    static void name##_body(int _i);                                                                                   \
    START_TEST(name) {                                                                                                 \
        name##_body(_i);                                                                                               \
    }                                                                                                                  \
    END_TEST                                                                                                           \
    __attribute__((constructor)) static void name##_register(void) {                                                   \
        unit_register(__FILE__, &(name), (int)(repeats));                                                              \
    }                                                                                                                  \
    static void name##_body(int _i __attribute__((unused)))

#define UNIT_TEST(name) UNIT_LOOP_TEST(name, 1)

void unit_assert_strings(struct strings actual, struct strings expected);

/* Asserts that `work` fails with a message that holds `fragment`. */
void unit_assert_fails(void (*work)(void *context), const void *context, const char *fragment);

/* An empty directory for this test. */
const char *unit_directory(void);

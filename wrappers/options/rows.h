/* How the tables write their rows. A row names only the members that it needs. */
#pragma once
#include "wrappers/options/option.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

enum { EVER = 9999 };

/* clang-format off */
#define LLVM .llvm = "*"
#define GAPS(...) .gaps = (const struct gap[]){__VA_ARGS__, {0}}
#define UNTIL(last, ...) {0, last, REMEDY_##__VA_ARGS__}
#define FROM(first, ...) {first, EVER, REMEDY_##__VA_ARGS__}
/* clang-format on */

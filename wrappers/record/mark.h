/* The wrappers of a directory are this program with the toolchain's id after its end. Compiler caches tell compilers
 * apart by their bytes or their time, and so tell two toolchains apart. */
#pragma once
#include "support/base/buffer.h"

#include <stdbool.h>

/* This program's bytes, marked with `id`. */
struct bytes mark_program(const char *id);

/* Whether the file is this program, with any mark or none. */
bool mark_is_this_program(const char *path);

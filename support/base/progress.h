/* One line on standard error that says what a long command is doing. It shows only on a terminal. */
#pragma once
#include "support/base/fail.h"

/* Replaces the line. */
FORMAT_LIKE_PRINTF(1) void progress_show(const char *format, ...);
void progress_clear(void);

/* The terminal behind standard output. */
#pragma once
#include <stddef.h>

/* Its width in characters; 0 if standard output is no terminal. */
size_t os_console_columns(void);

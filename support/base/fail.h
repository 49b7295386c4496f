/* What vcwrap itself prints, and how it stops. A failure is one line: the cause, then the fix. */
#pragma once

#ifdef __MINGW32__
#ifndef __clang__
#define FORMAT_LIKE_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#endif
#endif
#ifndef FORMAT_LIKE_PRINTF
#define FORMAT_LIKE_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#endif

/* Writes to standard output, unbuffered. A failed write ends the run. */
FORMAT_LIKE_PRINTF(1) void print(const char *format, ...);

/* Writes "vcwrap: warning: ..." to standard error. */
FORMAT_LIKE_PRINTF(1) void warn(const char *format, ...);

/* Write "vcwrap: ..." to standard error, remove temporary files, and exit with 1 and 2. */
FORMAT_LIKE_PRINTF(1) _Noreturn void fail(const char *format, ...);
FORMAT_LIKE_PRINTF(1) _Noreturn void fail_usage(const char *format, ...);

_Noreturn void fail_out_of_memory(void);

/* Runs `work`. If it fails, returns the message instead of ending the run; otherwise NULL. */
const char *fail_catch(void (*work)(void *context), void *context);

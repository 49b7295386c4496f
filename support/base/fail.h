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

/* Replaces the line on standard error that says what a long command is doing. It shows only on a terminal. */
FORMAT_LIKE_PRINTF(1) void progress_show(const char *format, ...);
void progress_clear(void);

/* Write "vcwrap: ..." to standard error, remove temporary files, and exit with 1 and 2. */
FORMAT_LIKE_PRINTF(1) _Noreturn void fail(const char *format, ...);
FORMAT_LIKE_PRINTF(1) _Noreturn void fail_usage(const char *format, ...);

_Noreturn void fail_out_of_memory(void);

/* The parts of a message. They divide at the first "; " of its format, so no argument can move the border. */
struct failure {
    const char *message, *cause;
    const char *fix; /* NULL if the format has none */
};

/* Runs `work`. If it fails, returns the failure instead of ending the run; otherwise NULL. */
const struct failure *fail_attempt(void (*work)(void *context), void *context);
/* The same, for callers that only pass the message on. */
const char *fail_catch(void (*work)(void *context), void *context);

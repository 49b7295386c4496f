#include "support/base/fail.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

/* Sets `result` to what `function` makes of the format and the arguments that follow it. */
#define WITH_ARGUMENTS(result, function, format)                                                                       \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    __auto_type result = function(format, arguments); /* NOLINT(bugprone-macro-parentheses): a declaration */          \
    va_end(arguments)

static jmp_buf *catcher;
static const struct failure *caught;

/* A line break in a user's argument must not split the message. */
static void report(const char *kind, const char *message) {
    const char *line = text_format("vcwrap: %s%s\n", kind, text_replace(text_replace(message, "\r", ""), "\n", " "));
    os_write(OS_STDERR, line, strlen(line));
}

static const struct failure *describe(const char *format, va_list arguments) {
    struct failure *failure = arena_allocate(sizeof *failure);
    const char *border = strstr(format, "; ");
    va_list again;
    va_copy(again, arguments);
    failure->message = text_format_list(format, arguments);
    failure->cause = border ? text_format_list(text_copy(format, (size_t)(border - format)), again) : failure->message;
    failure->fix = border ? failure->message + strlen(failure->cause) + strlen("; ") : NULL;
    va_end(again);
    return failure;
}

static _Noreturn void stop(int status, const struct failure *failure) {
    if (catcher) {
        caught = failure;
        longjmp(*catcher, 1);
    }
    report("", failure->message);
    os_exit(status);
}

void print(const char *format, ...) {
    WITH_ARGUMENTS(text, text_format_list, format);
    if (!os_write(OS_STDOUT, text, strlen(text)))
        fail("cannot write to standard output: %s", os_error());
}

void warn(const char *format, ...) {
    WITH_ARGUMENTS(message, text_format_list, format);
    report("warning: ", message);
}

void fail(const char *format, ...) {
    WITH_ARGUMENTS(failure, describe, format);
    stop(1, failure);
}

void fail_usage(const char *format, ...) {
    WITH_ARGUMENTS(failure, describe, format);
    stop(2, failure);
}

void fail_out_of_memory(void) {
    static const char message[] = "vcwrap: out of memory\n";
    os_write(OS_STDERR, message, sizeof message - 1);
    os_exit(1);
}

const struct failure *fail_attempt(void (*work)(void *context), void *context) {
    jmp_buf here, *const outer = catcher;
    if (setjmp(here)) {
        catcher = outer;
        return caught;
    }
    catcher = &here;
    work(context);
    catcher = outer;
    return NULL;
}

const char *fail_catch(void (*work)(void *context), void *context) {
    const struct failure *failure = fail_attempt(work, context);
    return failure ? failure->message : NULL;
}

/* The cursor returns to the start, so that a warning or an error is not appended to the line. Wrapping is off. */
void progress_show(const char *format, ...) {
    if (!os_is_terminal(OS_STDERR))
        return;
    WITH_ARGUMENTS(text, text_format_list, format);
    const char *line = text_format("\033[K\033[?7l%s\033[?7h\r", text);
    (void)os_write(OS_STDERR, line, strlen(line));
}

void progress_clear(void) {
    progress_show("%s", "");
}

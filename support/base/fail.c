#include "support/base/fail.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#define FORMAT_ARGUMENTS(result, format)                                                                               \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    const char *(result) = text_format_list(format, arguments);                                                        \
    va_end(arguments)

static jmp_buf *catcher;
static const char *caught;

/* A line break in a user's argument must not split the message. */
static void report(const char *kind, const char *message) {
    const char *line = text_format("vcwrap: %s%s\n", kind, text_replace(text_replace(message, "\r", ""), "\n", " "));
    os_write(OS_STDERR, line, strlen(line));
}

static _Noreturn void stop(int status, const char *message) {
    if (catcher) {
        caught = message;
        longjmp(*catcher, 1);
    }
    report("", message);
    os_exit(status);
}

void print(const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    if (!os_write(OS_STDOUT, text, strlen(text)))
        fail("cannot write to standard output: %s", os_error());
}

void warn(const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    report("warning: ", message);
}

void fail(const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    stop(1, message);
}

void fail_usage(const char *format, ...) {
    FORMAT_ARGUMENTS(message, format);
    stop(2, message);
}

void fail_out_of_memory(void) {
    static const char message[] = "vcwrap: out of memory\n";
    os_write(OS_STDERR, message, sizeof message - 1);
    os_exit(1);
}

const char *fail_catch(void (*work)(void *context), void *context) {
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

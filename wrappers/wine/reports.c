#include "wrappers/wine/reports.h"

#include "support/base/encoding.h"
#include "support/base/text.h"
#include "support/os/tap.h"

#include <stdlib.h>
#include <string.h>

#define OVERFLOW "setup_exception stack overflow"
enum { THREAD_ID_SIZE = 4, KEPT_LIMIT = 256 * 1024 };

struct wine_reports {
    struct os_tap *tap;
    struct os_server server;
    bool debug_runtime, has_display;
    /* The tap's thread writes these, and may not allocate. */
    bool overflowed, interrupted, stopped, reported, in_leaks;
    char kept[KEPT_LIMIT];
    size_t kept_size;
};

static bool has_display(void) {
    return os_variable("DISPLAY") || os_variable("WAYLAND_DISPLAY");
}

/* Child processes take WINEDEBUG from here. What they tell a debugger is their parent's to judge, as in a death test.
 */
const char *wine_reports_registry(const char *debug) {
    return text_format("\n[Environment]\n\"WINEDEBUG\"=\"%s,trace+msgbox\"\n%s", debug,
                       has_display() ? "" : "\n[Software\\\\Wine\\\\Drivers]\n\"Graphics\"=\"null\"\n");
}

static void keep(struct wine_reports *reports, const char *text) {
    size_t size = strlen(text) + 1;
    if (size <= KEPT_LIMIT - reports->kept_size) {
        memcpy(reports->kept + reports->kept_size, text, size);
        reports->kept_size += size;
    }
}

static void take_dialog(struct wine_reports *reports, const char *text) {
    bool is_report = text_after(text, "Debug ") || text_after(text, "Assertion failed");
    if (reports->stopped || (reports->has_display && !is_report))
        return;
    keep(reports, text);
    reports->stopped = true;
    os_server_interrupt(&reports->server);
}

static void take_debugger_text(struct wine_reports *reports, const char *text) {
    reports->in_leaks |= text_after(text, "Detected memory leaks!") != NULL;
    if (reports->in_leaks || strstr(text, "Assertion failed") || strstr(text, "HEAP CORRUPTION DETECTED")) {
        keep(reports, text);
        reports->reported = true;
    }
    reports->in_leaks &= !text_after(text, "Object dump complete.");
}

static bool is_of_our_channels(const struct wine_reports *reports, const char *line) {
    bool is_for_debug =
        text_after(line, ":trace:msgbox:") || text_after(line, ":warn:debugstr:") || text_after(line, ":warn:seh:");
    return text_after(line, ":fixme:console:") || (reports->debug_runtime && is_for_debug);
}

static void take_line(struct wine_reports *reports, const char *line) {
    const char *quote = strchr(line, '"');
    reports->interrupted |= text_after(line, WINE_INTERRUPT_LINE) != NULL;
    if (quote && text_after(line, ":trace:msgbox:"))
        take_dialog(reports, quote + 1);
    else if (quote && strstr(line, ":OutputDebugStringA "))
        take_debugger_text(reports, quote + 1);
}

/* Wine writes each line of its log at once, but maybe in the middle of one of the program's. */
static size_t filter(void *context, char *piece, size_t size) {
    struct wine_reports *reports = context;
    char *end = piece + size, *line_end;
    for (char *at = piece; at < end && (at = memchr(at, ':', (size_t)(end - at))); at++) {
        reports->overflowed |= text_after(at + 1, "virtual_" OVERFLOW) || text_after(at + 1, OVERFLOW);
        if (!is_of_our_channels(reports, at) || at - piece < THREAD_ID_SIZE || !(line_end = strchr(at, '\n')))
            continue;
        *line_end++ = '\0';
        take_line(reports, at);
        at -= THREAD_ID_SIZE;
        memmove(at, line_end, (size_t)(end - line_end) + 1);
        end -= line_end - at;
    }
    return (size_t)(end - piece);
}

struct wine_reports *wine_reports_watch(const struct wine_session *session, bool debug_runtime) {
    struct wine_reports *reports = arena_allocate(sizeof *reports);
    reports->server = session->server;
    reports->debug_runtime = debug_runtime;
    reports->has_display = has_display();
    reports->tap = os_tap_start(filter, reports, debug_runtime);
    return reports;
}

bool wine_reports_sees_log(const struct wine_reports *reports) {
    return reports && reports->tap;
}

/* The log has C's escapes, with four digits for a wide character, and "..." after the quote of a text that it cut. */
static void add_unescaped(struct buffer *result, const char *text) {
    for (; *text && *text != '"'; text++) {
        if (*text != '\\' || !text[1]) {
            buffer_add_char(result, *text);
        } else if (strchr("nrt\\\"", *++text)) {
            buffer_add_text(result, *text == 'n' ? "\n" : *text == 'r' ? "" : *text == 't' ? "\t" : text_copy(text, 1));
        } else if (strlen(text) >= 4) {
            bool is_byte = *text == 'x';
            encoding_add_utf8(result, (uint32_t)strtoul(text_copy(text + is_byte, is_byte ? 2 : 4), NULL, 16));
            text += is_byte ? 2 : 3;
        }
    }
    if (text_after(text, "\"..."))
        buffer_add_text(result, "...\n");
}

const char *wine_reports_finish(struct wine_reports *reports, int status) {
    os_tap_finish(reports->tap);
    struct buffer text = {0};
    for (size_t at = 0; at < reports->kept_size; at += strlen(reports->kept + at) + 1)
        add_unescaped(&text, reports->kept + at);
    char *advice = strstr(buffer_text(&text), "\nFor information on how");
    if (advice || (advice = strstr(buffer_text(&text), "\n(Press Retry")))
        *advice = '\0';
    const char *shown = text_trim(text.data ? text.data : "");
    if (*shown)
        os_write(OS_STDERR, text_concat(shown, "\n"), strlen(shown) + 1);
    if (reports->stopped)
        return "it opened the dialog above, and would have waited for an answer";
    if (status == 0 && reports->interrupted)
        return "it was interrupted; run it again";
    if (status == 0 && reports->reported)
        return "its debug runtime made the report above";
    if (status == 0 && reports->overflowed)
        return "a thread overflowed its stack, which on Windows is a crash; fix the recursion, or link with a larger "
               "/STACK";
    return NULL;
}

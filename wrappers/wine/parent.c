#include "wrappers/wine/parent.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/protocol.h"

#include <stdlib.h>
#include <string.h>

enum { REPORT_LIMIT = 256 * MEBIBYTE, ABORT_STATUS = 3 };

#define FIRST_SYSTEM_STATUS 0x80000000

/* Wine would start it, and say that it had succeeded. */
static void check_32_bit(const char *drive, const char *program) {
    struct bytes file = os_map(program);
    if (!file_exists(path_join(drive, "windows/syswow64/ntdll.dll")) && text_equal(binary_read(file).machine, "x86"))
        fail("%s is a 32-bit program, which this Wine cannot run; build for x64, or install Wine's 32-bit half (on "
             "Debian: wine32) and empty DIR/wine and ~/.cache/vcwrap-wine-*",
             program);
    os_unmap(file);
}

void wine_parent_install(const char *drive, const char *program) {
    check_32_bit(drive, program);
    const char *folder = path_join(drive, PARENT_FOLDER);
    os_remove(folder);
    directory_make(folder);
    wine_prefix_put(path_join(folder, PARENT_FILE), wine_parent_program);
    wine_prefix_put(path_join(folder, AGENT_FILE), wine_agent_library);
}

struct strings wine_parent_words(const char *wine, const char *job) {
    return STRINGS(wine, path_with_backslashes("C:/" PARENT_FOLDER "/" PARENT_FILE), job);
}

/* Each takes the next field of a line. */
static const char *take_text(const char **line) {
    const char *field = text_copy(*line, strcspn(*line, "\t"));
    *line += strlen(field) + ((*line)[strlen(field)] != '\0');
    return field;
}

static uint64_t take_number(const char **line) {
    return strtoull(take_text(line), NULL, 10);
}

static struct wine_stack take_stack(const char *line) {
    struct wine_stack stack = {.kind = take_text(&line)};
    uint64_t *const numbers[] = {&stack.process,   &stack.thread,        &stack.status,
                                 &stack.exception, &stack.parameters[0], &stack.parameters[1]};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = take_number(&line);
    return stack;
}

static void take_frame(struct wine_stack *stack, const char *line) {
    struct wine_frame frame = {.module = take_text(&line)};
    frame.offset = take_number(&line);
    frame.start = take_number(&line);
    if (!text_ends(frame.module, AGENT_FILE))
        LIST_ADD(stack, frame);
}

/* A child's end may be what a death test expects, so it counts only if the program has passed its status on. */
static bool explains(const struct wine_stack *stack, uint64_t status, uint64_t root) {
    if (text_among(stack->kind, STACK_DIALOG " " STACK_REPORT " " STACK_STOPPED))
        return true;
    return stack->status == status &&
           (stack->process == root || status == ABORT_STATUS || status >= FIRST_SYSTEM_STATUS);
}

struct wine_report wine_parent_read_report(const char *drive) {
    struct bytes file = os_read_file(path_join(drive, PARENT_FOLDER "/" REPORT_FILE), REPORT_LIMIT);
    struct strings lines = text_lines(file.data);
    struct wine_report report = {0};
    struct wine_stacks all = {0};
    uint64_t root = 0;
    LIST_FOR_EACH(line, lines) {
        const char *rest = *line, *word = take_text(&rest);
        report.was_killed |= text_equal(word, REPORT_KILLED);
        report.had_no_agent |= text_equal(word, REPORT_NO_AGENT);
        report.has_lost_thread |= text_equal(word, REPORT_LOST);
        if (text_equal(word, REPORT_STATUS)) {
            report.has_status = true;
            report.status = take_number(&rest);
            root = take_number(&rest);
        } else if (text_equal(word, REPORT_UNSTARTED)) {
            report.start_error = take_number(&rest);
        } else if (text_equal(word, REPORT_TEXT)) {
            strings_add(&report.text, rest);
        } else if (text_equal(word, REPORT_STACK)) {
            LIST_ADD(&all, take_stack(rest));
        } else if (text_equal(word, REPORT_FRAME) && all.count) {
            take_frame(&all.items[all.count - 1], rest);
        }
    }
    LIST_FOR_EACH(stack, all) {
        report.has_dialog |= text_equal(stack->kind, STACK_DIALOG);
        if (explains(stack, report.status, root))
            LIST_ADD(&report.stacks, *stack);
    }
    return report;
}

static _Noreturn void fail_to_start(const char *program, uint64_t error) {
    struct binary binary = binary_read(os_map(program));
    if (binary.format != BINARY_PE || binary.is_library || binary.truncated)
        fail("%s is not a whole Windows program; build it again, or name an .exe", program);
    if (!text_among(binary.machine, "x64 x86"))
        fail("%s is for the processor %s, which this Wine cannot run; run it on Windows, or build for x64", program,
             binary.machine);
    fail("Wine cannot start %s, and gives Windows' error %llu", program, (unsigned long long)error);
}

struct os_result wine_parent_verdict(const struct wine_report *report, const char *program, int signal) {
    if (report->start_error)
        fail_to_start(program, report->start_error);
    if (signal)
        return (struct os_result){true, 128 + signal, signal};
    if (!report->has_status)
        fail("Wine ended while %s ran, so its result is unknown; run it again", program);
    if (report->was_killed)
        fail("%s was killed by a signal, or by a fault that left its last thread no stack", program);
    if (report->has_dialog)
        fail("%s failed: it opened the dialog above, and would have waited for an answer", program);
    if (report->text.count && !report->status)
        fail("%s failed: its debug runtime made the report above", program);
    if (report->has_lost_thread && report->status)
        warn("a thread ended by a fault that left it no stack, or by a signal; on Windows that ends the process");
    if (report->status >> 28 == 0xC && !report->stacks.count)
        warn("%s ended with Windows' status 0x%llX", program, (unsigned long long)report->status);
    /* Linux keeps only the low byte. */
    return (struct os_result){true, report->status % 256 ? (int)(report->status % 256) : report->status != 0, 0};
}

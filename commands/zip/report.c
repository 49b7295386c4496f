#include "commands/zip/report.h"

#include "support/base/file.h"
#include "support/formats/zip_reader.h"

enum { UPDATE_MILLISECONDS = 100, LINES_HELD = 16 * KIBIBYTE };

struct zip_report zip_report_start(bool listing) {
    return (struct zip_report){.listing = listing,
                               .progress = os_is_terminal(OS_STDERR) && !(listing && os_is_terminal(OS_STDOUT)),
                               .next_update = os_milliseconds() + UPDATE_MILLISECONDS};
}

static void flush_lines(struct zip_report *report) {
    if (!os_write(OS_STDOUT, report->lines.data, report->lines.size))
        fail("cannot write to standard output: %s", os_error());
    report->lines.size = 0;
}

void zip_report_entry(struct zip_report *report, const struct zip_entry *entry, const char *name) {
    if (!report->listing)
        return;
    char start[16];
    (void)snprintf(start, sizeof start, "%c %o ", zip_is_directory(entry) ? 'd' : 'f', zip_mode(entry));
    buffer_add_text(&report->lines, start);
    buffer_add_text(&report->lines, name);
    buffer_add_char(&report->lines, '\n');
    if (report->lines.size > LINES_HELD)
        flush_lines(report);
}

void zip_report_bytes(struct zip_report *report, uint64_t size) {
    report->done += size;
    if (!report->progress || !report->total || os_milliseconds() < report->next_update)
        return;
    progress_show("%3.0f%% of %.1f MiB", 100.0 * (double)report->done / (double)report->total,
                  (double)report->total / (double)MEBIBYTE);
    report->shown = true;
    report->next_update = os_milliseconds() + UPDATE_MILLISECONDS;
}

void zip_report_finish(struct zip_report *report) {
    if (report->shown)
        progress_clear();
    flush_lines(report);
}

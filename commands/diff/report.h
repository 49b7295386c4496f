/* Inside diff/ only: what the command prints. A report allocates nothing that it keeps, except when it starts. */
#pragma once
#include "commands/diff/compare.h"
#include "support/formats/json_writer.h"

struct diff_report {
    bool json;
    struct json_writer writer;
    struct buffer held; /* JSON waits here while it fits, so that a failure seldom leaves half of it */
    size_t compared, different, skipped;
    bool seen[CAUSE_COUNT];
};

struct diff_report diff_report_start(bool json);
void diff_report_file(struct diff_report *report, const char *name, struct differences differences);
void diff_report_finish(struct diff_report *report);

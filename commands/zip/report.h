/* Inside zip/ only: the listing that `v` asks for, and progress on a terminal. */
#pragma once
#include "support/base/buffer.h"
#include "support/formats/zip.h"

struct zip_report {
    bool listing, progress;
    uint64_t total, done; /* bytes; the caller sets `total` if `progress` */
    uint64_t next_update;
    bool shown;
    struct buffer lines;
};

struct zip_report zip_report_start(bool listing);
void zip_report_entry(struct zip_report *report, const struct zip_entry *entry, const char *name);
void zip_report_bytes(struct zip_report *report, uint64_t size);
void zip_report_finish(struct zip_report *report);

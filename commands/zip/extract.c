#include "commands/zip/report.h"
#include "commands/zip/zip.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"

/* For each entry, the name to extract it to, or NULL if it is not wanted. */
static const char **choose_names(const struct zip_request *request, const struct zip_archive *archive) {
    const char **names = (const char **)arena_allocate(archive->count * sizeof *names);
    struct string_set wanted = {0}, present = {0};
    LIST_FOR_EACH(name, request->entries)
        string_set_add(&wanted, *name = zip_plain_name(*name));
    for (size_t i = 0; i < archive->count; i++) {
        const struct zip_entry *entry = &archive->items[i];
        if (string_set_has(&wanted, entry->name))
            string_set_add(&present, entry->name);
        else if (wanted.count)
            continue;
        if (!request->flatten || !zip_is_directory(entry))
            names[i] = request->flatten ? path_name(entry->name) : entry->name;
    }
    LIST_FOR_EACH(name, request->entries)
        if (!string_set_has(&present, *name))
            fail("%s has no entry %s; `vcwrap zip v` lists the names", archive->name, *name);
    return names;
}

static void report_bytes(void *report, uint64_t count) {
    zip_report_bytes(report, count);
}

void zip_extract(const struct zip_request *request) {
    struct os_status status = os_stat(request->archive);
    if (status.kind == OS_FILE && !status.size)
        fail("%s is empty; if Bazel's zipper left it so, `vcwrap zip --repair` rebuilds it",
             path_native(request->archive));
    struct zip_archive archive = zip_open(request->archive);
    const char **names = choose_names(request, &archive);
    struct zip_report report = zip_report_start(request->verbose);
    for (size_t i = 0; i < archive.count; i++)
        report.total += names[i] ? archive.items[i].size : 0;
    struct extraction extraction = {0};
    if (request->extract) {
        extraction_check_zip(&archive, names);
        extraction = extraction_start(*request->directory ? request->directory : ".");
        extraction.on_bytes = report_bytes;
        extraction.context = &report;
    }
    for (size_t i = 0; i < archive.count; i++) {
        if (names[i])
            zip_report_entry(&report, &archive.items[i], names[i]);
        if (names[i] && request->extract)
            extraction_add_zip_entry(&extraction, &archive, &archive.items[i], names[i]);
    }
    extraction_finish(&extraction);
    zip_report_finish(&report);
    os_handle_close(archive.file);
}

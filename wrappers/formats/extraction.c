#include "toolchains/commands/zip/report.h"
#include "toolchains/commands/zip/zip.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/formats/zip_reader.h"

#include <string.h>

struct extraction {
    const char *root;   /* with its links resolved */
    const char *folder; /* that of the last entry, below the root; known to exist and to be inside */
    const char *staged; /* a name in that folder */
    struct buffer path;
    struct os_handle file;
    uint64_t written;
    struct zip_report report;
};

static bool is_device_name(const char *part, size_t size) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"};
    enum { FIRST_NUMBERED = 6 };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        const char *rest = text_after_any_case(part, devices[i]);
        bool numbered = i >= FIRST_NUMBERED;
        if (!rest || (numbered && (*rest < '1' || *rest > '9')))
            continue;
        rest += numbered;
        rest += strspn(rest, " ");
        if (rest == part + size || *rest == '.')
            return true;
    }
    return false;
}

const char *zip_name_danger(const char *name, bool on_windows) {
    if (on_windows && strchr(name, ':'))
        return "names a drive or a stream";
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\");
        /* Windows drops the dots and spaces that end a name. */
        if (size >= 2 && text_after(part, "..") && (size == 2 || (on_windows && strspn(part, ". ") == size)))
            return "leads out of the directory";
        if (on_windows && is_device_name(part, size))
            return "names a device";
        part += size;
    }
    return NULL;
}

/* The name to extract to, or NULL if the entry is not wanted. */
static const char *chosen_name(const struct zip_request *request, const struct string_set *wanted,
                               const struct zip_entry *entry) {
    if ((wanted->count && !string_set_has(wanted, entry->name)) || (request->flatten && zip_is_directory(entry)))
        return NULL;
    return request->flatten ? path_name(entry->name) : entry->name;
}

/* Refuses before anything is written. Returns the size of the chosen entries. */
static uint64_t check_entries(const struct zip_request *request, const struct string_set *wanted,
                              const struct zip_archive *archive) {
    struct string_set present = {0};
    uint64_t total = 0;
    LIST_FOR_EACH(entry, *archive) {
        const char *name = chosen_name(request, wanted, entry);
        const char *danger = name && request->extract ? zip_name_danger(name, OS_IS_WINDOWS) : NULL;
        if (danger)
            fail("%s in %s %s, so nothing was extracted; name the entries that you want", name, archive->name, danger);
        if (string_set_has(wanted, entry->name))
            string_set_add(&present, entry->name);
        total += name ? entry->size : 0;
    }
    LIST_FOR_EACH(name, request->entries)
        if (!string_set_has(&present, *name))
            fail("%s has no entry %s; `vcwrap zip v` lists the names", archive->name, *name);
    return total;
}

/* Makes the first `size` bytes of `name` a folder. A link that is already there may lead anywhere. */
static void enter_folder(struct extraction *extraction, const char *name, size_t size) {
    if (extraction->folder && strlen(extraction->folder) == size && memcmp(extraction->folder, name, size) == 0)
        return;
    extraction->folder = text_copy(name, size);
    const char *path = extraction->root, *real;
    struct strings parts = text_split(extraction->folder, OS_IS_WINDOWS ? "/\\" : "/");
    LIST_FOR_EACH(part, parts) {
        path = text_format("%s/%s", path, *part);
        if (os_is_link(path) && (!(real = os_real_path(path)) ||
                                 (!text_equal(real, extraction->root) && !path_inside(real, extraction->root))))
            fail("%s is a link that leads out of %s; remove it, or extract elsewhere", path_native(path),
                 path_native(extraction->root));
        directory_make(path);
    }
    if (extraction->staged)
        os_keep_at_exit(extraction->staged);
    extraction->staged = file_stage(path_join(path, ".vcwrap"));
}

static void check(struct extraction *extraction, bool written) {
    if (!written)
        fail("cannot write %s: %s", path_native(buffer_text(&extraction->path)), os_error());
}

static void write_piece(void *context, struct bytes piece) {
    struct extraction *extraction = context;
    check(extraction, os_handle_write(extraction->file, extraction->written, piece.data, piece.size));
    extraction->written += piece.size;
    zip_report_bytes(&extraction->report, piece.size);
}

/* A file arrives by a rename, which replaces a link of its name instead of writing through it. */
static void extract_entry(struct extraction *extraction, const struct zip_archive *archive,
                          const struct zip_entry *entry, const char *name) {
    bool directory = zip_is_directory(entry) || !*path_name(name);
    enter_folder(extraction, name, directory ? strlen(name) : (size_t)(path_name(name) - name));
    if (directory)
        return;
    extraction->path.size = 0;
    buffer_add_text(&extraction->path, extraction->root);
    buffer_add_char(&extraction->path, '/');
    buffer_add_text(&extraction->path, name);
    const char *path = buffer_text(&extraction->path);

    check(extraction, os_handle_create(&extraction->file, extraction->staged, zip_mode(entry)));
    extraction->written = 0;
    zip_stream(archive, entry, write_piece, extraction);
    os_allow_replacing(path);
    check(extraction, os_handle_keep(extraction->file, extraction->staged) && os_rename(extraction->staged, path));
}

void zip_extract(const struct zip_request *request) {
    struct zip_archive archive = zip_open(request->archive);
    struct string_set wanted = {0};
    LIST_FOR_EACH(name, request->entries)
        string_set_add(&wanted, *name);
    struct extraction extraction = {.report = zip_report_start(request->verbose)};
    extraction.report.total = check_entries(request, &wanted, &archive);
    if (request->extract) {
        const char *root = *request->directory ? request->directory : ".";
        directory_make(root);
        if (!(extraction.root = os_real_path(root)))
            fail("cannot enter %s: %s", path_native(root), os_error());
    }
    LIST_FOR_EACH(entry, archive) {
        const char *name = chosen_name(request, &wanted, entry);
        if (name)
            zip_report_entry(&extraction.report, entry, name);
        if (name && request->extract)
            extract_entry(&extraction, &archive, entry, name);
    }
    zip_report_finish(&extraction.report);
    os_handle_close(archive.file);
}

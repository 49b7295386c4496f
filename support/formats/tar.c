#include "support/formats/tar.h"

#include "support/base/encoding.h"
#include "support/base/text.h"
#include "support/os/handle.h"

#define LIBARCHIVE_STATIC
#include <archive.h>
#include <archive_entry.h>
#include <wchar.h>

enum { PIECE_SIZE = 256 * 1024 };

struct tar {
    struct archive *archive;
    const char *name;
    struct os_handle file;
    uint64_t offset;
    char input[PIECE_SIZE], output[PIECE_SIZE];
};

static la_ssize_t read_more(struct archive *archive, void *context, const void **data) {
    struct tar *tar = context;
    int64_t size = os_handle_read(tar->file, tar->offset, tar->input, sizeof tar->input);
    if (size < 0)
        archive_set_error(archive, -1, "%s", os_error());
    tar->offset += size > 0 ? (uint64_t)size : 0;
    *data = tar->input;
    return size;
}

static void check(const struct tar *tar, bool good) {
    const char *cause = archive_error_string(tar->archive);
    if (!good)
        fail("%s is damaged (%s); make it or fetch it again", tar->name, cause ? cause : "it is cut short");
}

struct tar *tar_open(const char *path, const char *name) {
    struct tar *tar = arena_allocate(sizeof *tar);
    tar->name = name;
    if (!os_handle_open(&tar->file, path, &(struct os_status){0}))
        fail("cannot read %s: %s", name, os_error());
    if (!(tar->archive = archive_read_new()))
        fail_out_of_memory();
    archive_read_support_filter_xz(tar->archive);
    archive_read_support_format_tar(tar->archive);
    if (OS_IS_WINDOWS) /* it would read names in the OEM code page; elsewhere it leaves their bytes alone */
        archive_read_set_format_option(tar->archive, "tar", "hdrcharset", "UTF-8");
    check(tar, archive_read_open(tar->archive, tar, NULL, read_more, NULL) == ARCHIVE_OK);
    return tar;
}

void tar_close(struct tar *tar) {
    archive_read_free(tar->archive);
    os_handle_close(tar->file);
}

/* On Windows the narrow form of a name is in the ANSI code page, which lacks most letters. */
static const char *name_of(struct archive_entry *header, const char *(*narrow)(struct archive_entry *),
                           const wchar_t *(*wide)(struct archive_entry *)) {
    if (!OS_IS_WINDOWS)
        return narrow(header) ? text_concat(narrow(header), "") : NULL;
    const wchar_t *name = wide(header);
    return name ? encoding_from_utf16((struct bytes){(const char *)name, wcslen(name) * sizeof *name}) : NULL;
}

bool tar_next(struct tar *tar, struct tar_entry *entry) {
    struct archive_entry *header = NULL;
    int status = archive_read_next_header(tar->archive, &header);
    if (status == ARCHIVE_EOF)
        return false;
    check(tar, status == ARCHIVE_OK || status == ARCHIVE_WARN); /* it warns of each name that is not ASCII */
    *entry = (struct tar_entry){.kind = TAR_SPECIAL,
                                .name = name_of(header, archive_entry_pathname, archive_entry_pathname_w),
                                .mode = archive_entry_perm(header)};
    check(tar, entry->name != NULL);
    if ((entry->target = name_of(header, archive_entry_hardlink, archive_entry_hardlink_w)))
        entry->kind = TAR_HARD_LINK;
    else if ((entry->target = name_of(header, archive_entry_symlink, archive_entry_symlink_w)))
        entry->kind = TAR_SYMBOLIC_LINK;
    else if (archive_entry_filetype(header) == AE_IFREG)
        entry->kind = TAR_FILE;
    else if (archive_entry_filetype(header) == AE_IFDIR)
        entry->kind = TAR_DIRECTORY;
    return true;
}

void tar_stream(struct tar *tar, void (*receive)(void *context, struct bytes piece), void *context) {
    for (la_ssize_t size; (size = archive_read_data(tar->archive, tar->output, sizeof tar->output));) {
        check(tar, size > 0);
        receive(context, (struct bytes){tar->output, (size_t)size});
    }
}

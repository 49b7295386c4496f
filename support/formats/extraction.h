/* Writes an archive's entries into a directory, whatever the archive's format. Nothing is written outside the
 * directory, a file appears whole or not at all, and no entry replaces another that differs from it. A refusal or a
 * failure ends the run. Names are separated by "/", and a leading one is dropped. */
#pragma once
#include "support/formats/zip_reader.h"

struct extraction_link {
    const char *name, *target;
};

struct extraction {
    /* The caller may set these. */
    const char *archive; /* for messages */
    void (*on_bytes)(void *context, uint64_t count);
    void *context;

    const char *root;        /* with its links resolved */
    const char *folder;      /* that of the last entry, as the archive has it */
    const char *folder_path; /* where that is; known to exist and to be inside the root */
    const char *staged;      /* a name in that folder */
    const char *name;
    struct os_handle file;
    uint64_t written;
    struct string_set made;          /* the numbers of the files, since a disk may take two names for one */
    LIST_OF(struct extraction_link); /* made last, so that nothing is written through one */
};

/* Makes the directory. */
struct extraction extraction_start(const char *directory);
void extraction_finish(struct extraction *extraction);

/* A file is opened, written piece by piece, and closed. The user's umask applies to `mode`. */
void extraction_open(struct extraction *extraction, const char *name, unsigned mode);
void extraction_write(void *extraction, struct bytes piece);
void extraction_close(struct extraction *extraction);

/* A copy of the file that was extracted as `earlier`. */
void extraction_add_copy(struct extraction *extraction, const char *name, const char *earlier);
/* A symbolic link. Where the system allows none, it becomes a copy of its target. */
void extraction_add_link(struct extraction *extraction, const char *name, const char *target);
void extraction_add_zip_entry(struct extraction *extraction, const struct zip_archive *archive,
                              const struct zip_entry *entry, const char *name);

/* Refuses, with nothing written, all that can be foreseen. `names` has the name to extract each entry to, or NULL. */
void extraction_check_zip(const struct zip_archive *archive, const char *const *names);

/* Why an entry of this name cannot be extracted, or NULL. */
const char *extraction_name_danger(const char *name, bool on_windows);
/* Likewise for a link of this name. */
const char *extraction_link_danger(const char *name, const char *target);

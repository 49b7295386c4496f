/* The ledger: one line for each file that `init` has read or written, with its stamp and its hash. It spares `init`
 * from hashing a file twice, tells it which files are its own, and lets a wrapper check a file with one stat(). The
 * lines are sorted, so a look-up reads only a few of them. */
#pragma once
#include "support/base/buffer.h"
#include "support/formats/ini.h"
#include "support/os/os.h"

#include <stdbool.h>

#define LEDGER_FILE "vcwrap.files"

/* The view of CUDA leads to gigabytes of libraries. For a written file beyond this size, the hash is that of its size.
 */
enum { LEDGER_LARGEST_WRITTEN = 16 * 1024 * 1024 };

/* Each is the first letter of its lines. The tools come first, since every call looks for them. */
enum ledger_role {
    LEDGER_TOOL = 'e',
    LEDGER_FOLDER = 'f', /* of headers or libraries; its stamp changes when a file comes or goes */
    LEDGER_HEADER = 'h',
    LEDGER_LIBRARY = 'l',
    LEDGER_RUNTIME = 'r',
    LEDGER_WRITTEN = 'w', /* by `init`; its path is relative to the wrapper directory */
};

struct ledger_entry {
    enum ledger_role role;
    const char *path;
    struct os_stamp stamp;
    const char *digest; /* NULL for a folder, and for a file that `init` is about to write */
    uint64_t origin;    /* of a written file: ledger_origin() of the one that it was made from, or 0 */
};

struct ledger_entries {
    LIST_OF(struct ledger_entry);
};

/* Sorts the entries, and keeps one of each role and path. */
struct bytes ledger_format(struct ledger_entries entries);
/* The lines of a ledger's file; `data` is NULL if it is no ledger of this format. */
struct bytes ledger_lines(struct bytes file);
/* Only the first lines, enough for these tools of vcwrap.local. */
struct bytes ledger_read_tools(const char *path, const struct ini *tools);

/* The entry for a path, in another letter case if there is no other. Its own path is NULL if there is none. */
struct ledger_entry ledger_find(struct bytes ledger, enum ledger_role role, const char *path);
/* The entries at any depth below a folder, or all of the role for NULL. */
struct ledger_entries ledger_below(struct bytes ledger, enum ledger_role role, const char *folder);

bool ledger_stamps_equal(struct os_stamp a, struct os_stamp b);
/* A number that changes with a file's path, size and time. */
uint64_t ledger_origin(const char *path);

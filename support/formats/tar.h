/* Reads a tar archive that xz has compressed, from start to end. A damaged one ends the run. */
#pragma once
#include "support/base/buffer.h"

enum tar_kind { TAR_FILE, TAR_DIRECTORY, TAR_SYMBOLIC_LINK, TAR_HARD_LINK, TAR_SPECIAL };

struct tar_entry {
    enum tar_kind kind;
    const char *name;
    const char *target; /* of a link; a hard link's is the name of an earlier entry */
    unsigned mode;
};

/* `name` is for messages. */
struct tar *tar_open(const char *path, const char *name);
void tar_close(struct tar *tar);

/* Returns false after the last entry. */
bool tar_next(struct tar *tar, struct tar_entry *entry);
/* Hands over the contents of the current entry, piece by piece. */
void tar_stream(struct tar *tar, void (*receive)(void *context, struct bytes piece), void *context);

/* Renames below one directory that happen all or not at all. A journal lets the next run undo those of a killed one. */
#pragma once
#include "support/base/strings.h"

struct moves {
    const char *directory, *journal;
    /* Below the directory: each source, which exists from the start, and then its target, which is free by its turn. */
    struct strings names;
};

/* Makes them in order, with the folders that they need. If one fails, all are undone and the run ends. */
void moves_make(struct moves moves);

/* Undoes those in the journal, if there is one. While that exists, nothing that it names may be deleted. */
void moves_undo(struct moves moves);

/* Static libraries, as ar, llvm-lib and lib.exe write them. */
#pragma once
#include "support/base/buffer.h"

#include <stdbool.h>

/* A walk over the members. Start it as {.file = BYTES}. */
struct ar {
    struct bytes file, long_names;
    uint64_t at;
    bool finished; /* the walk has reached the end of a whole archive */

    /* The current member. */
    struct bytes header, contents;
    enum { AR_FILE, AR_THIN, AR_SYMBOLS, AR_NAMES } kind; /* a thin member is only the name of a file */
};

/* Moves to the next member. Returns false at the end, at damage, and for any other kind of file. Allocates nothing. */
bool ar_next(struct ar *ar);

enum ar_field { AR_NAME, AR_TIME, AR_OWNER, AR_GROUP, AR_MODE, AR_SIZE };

/* A field of the current member's header, as text. A name is whole, however long. */
const char *ar_field(const struct ar *ar, enum ar_field field);

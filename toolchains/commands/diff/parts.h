/* Inside diff/ only: a file as a list of named parts, which are compared with their namesakes in the other file. */
#pragma once
#include "toolchains/commands/diff/compare.h"
#include "wrappers/formats/zip_reader.h"

enum { PARTS_MOST = 1000000 };

struct part {
    const char *name;
    enum cause cause; /* what to call a difference that has no closer cause */
    struct bytes bytes;
    const char *value; /* for a field, which is not looked into: what it says */
    /* Offsets, sizes and hashes change along with anything else, so they are a cause only when there is no other. */
    bool derived;
    /* If `archive` is set, `bytes` only identify the contents, which are those of `entry`. */
    const struct zip_archive *archive;
    const struct zip_entry *entry;
};

struct parts {
    LIST_OF(struct part);
    uint64_t *budget; /* how many more bytes may be unpacked */
};

/* Each adds the parts of a file of its format, or returns false if the file has another. */
bool parts_of_binary(struct parts *parts, struct bytes file);
bool parts_of_ar(struct parts *parts, struct bytes file);
bool parts_of_zip(struct parts *parts, struct bytes file);
bool parts_of_pdb(struct parts *parts, struct bytes file);
bool parts_of_fatbin(struct parts *parts, struct bytes file);

/* Takes `size` from the budget, if it has that much. */
bool parts_may_unpack(uint64_t *budget, uint64_t size);
void parts_add_field(struct parts *parts, const char *name, enum cause cause, const char *value);

/* Values of fields. */
const char *parts_time(uint64_t seconds);
const char *parts_hexadecimal(struct bytes bytes);
/* From 16 bytes of GUID. */
const char *parts_pdb_signature(struct bytes guid, uint64_t age);

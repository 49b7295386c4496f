/* Inside diff/ only: a file as a list of named parts, which are compared with their namesakes in the other file. */
#pragma once
#include "commands/diff/allowance.h"
#include "commands/diff/compare.h"

enum { PARTS_MOST = 200000 };

struct part {
    const char *name;
    enum cause cause; /* what to call a difference that has no closer cause */
    struct bytes bytes;
    const char *value; /* for a field, which is not looked into: what it says */
    /* Offsets, sizes and hashes change along with anything else, so they are a cause only when there is no other. */
    bool derived;
    /* If set, `bytes` only identify the contents. It takes the part, and puts the `size` bytes of `source` there. */
    void (*unpack)(void *part);
    const void *source;
    uint64_t size;
};

struct parts {
    LIST_OF(struct part);
    struct allowance *allowance;
};

/* Each adds the parts of a file of its format, or returns false if the file has another. */
bool parts_of_binary(struct parts *parts, struct bytes file);
bool parts_of_ar(struct parts *parts, struct bytes file);
bool parts_of_zip(struct parts *parts, struct bytes file);
bool parts_of_pdb(struct parts *parts, struct bytes file);
bool parts_of_fatbin(struct parts *parts, struct bytes file);

void parts_add_packed(struct parts *parts, struct part part, void (*unpack)(void *part), const void *source,
                      uint64_t size, uint32_t crc);
void parts_add_field(struct parts *parts, const char *name, enum cause cause, const char *value);

/* Values of fields. */
const char *parts_time(uint64_t seconds);
/* Whether a time stamp is really a hash. Those of cl's /Brepro read as times to come, from 2038 on. */
bool parts_is_hash(uint64_t seconds);
const char *parts_hexadecimal(struct bytes bytes);
/* From 16 bytes of GUID. */
const char *parts_pdb_signature(struct bytes guid, uint64_t age);

/* Reads zip archives, Zip64 and those with a launcher in front included. A damaged one ends the run, as does one with
 * more than ZIP_MOST_ENTRIES entries or a directory over ZIP_LARGEST_DIRECTORY bytes. */
#pragma once
#include "support/formats/zip.h"
#include "support/os/handle.h"

enum { ZIP_LARGEST_DIRECTORY = 1 << 30 };

struct zip_archive {
    LIST_OF(struct zip_entry);
    const char *name;    /* for messages */
    struct bytes memory; /* the archive, unless `data` is NULL: then it is in `file` */
    struct os_handle file;
    uint64_t size;
};

struct zip_archive zip_open(const char *path);
/* The bytes must outlive the result. */
struct zip_archive zip_parse(struct bytes bytes, const char *name);

/* A name as the entries have theirs: backslashes, which tools on Windows write, become "/". */
const char *zip_plain_name(const char *name);

bool zip_is_directory(const struct zip_entry *entry);
bool zip_is_link(const struct zip_entry *entry);
const char *zip_link_target(const struct zip_archive *archive, const struct zip_entry *entry);
/* Its permission bits; 0777 if the archive has none. */
unsigned zip_mode(const struct zip_entry *entry);

/* Hands over the contents piece by piece, and then checks their size and CRC. */
void zip_stream(const struct zip_archive *archive, const struct zip_entry *entry,
                void (*receive)(void *context, struct bytes piece), void *context);
/* The contents, in the arena and NUL-terminated. An entry of more than `limit` bytes ends the run. */
struct bytes zip_read(const struct zip_archive *archive, const struct zip_entry *entry, size_t limit);

/* Writes an archive's records. The archive replaces its file whole, or not at all. */
#pragma once
#include "support/formats/zip.h"
#include "support/os/handle.h"

struct zip_writer {
    const char *path, *staged;
    struct os_handle file;
    char *pending; /* the last `pending_size` bytes before `position` */
    size_t pending_size;
    uint64_t position;
};

struct zip_writer zip_writer_open(const char *path);
void zip_writer_add(struct zip_writer *writer, const void *data, size_t size);
/* Goes back or forward to write again from there. */
void zip_writer_seek(struct zip_writer *writer, uint64_t position);
/* The length of a header depends only on the entry's name and size, so it can be written again in place. */
void zip_writer_add_header(struct zip_writer *writer, const struct zip_entry *entry);
/* Adds the directory, and puts the archive in its place. */
void zip_writer_finish(struct zip_writer *writer, const struct zip_entry *entries, size_t count);

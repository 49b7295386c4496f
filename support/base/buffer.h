/* Bytes: a view of some, and a growing run of them in the arena. */
#pragma once
#include "support/base/fail.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bytes {
    const char *data;
    size_t size;
};

/* A zeroed buffer is empty. */
struct buffer {
    char *data;
    size_t size, capacity;
};

void buffer_add(struct buffer *buffer, const void *data, size_t size);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
FORMAT_LIKE_PRINTF(2) void buffer_format(struct buffer *buffer, const char *format, ...);

/* The contents, NUL-terminated and never NULL. Valid until the buffer changes. */
char *buffer_text(struct buffer *buffer);
struct bytes buffer_bytes(struct buffer *buffer);

struct bytes bytes_of_text(const char *text);
/* Bytes whose `data` is NULL equal nothing, and hold nothing. */
bool bytes_equal(struct bytes a, struct bytes b);
/* Where `part` first occurs, or NULL. */
const char *bytes_find(struct bytes bytes, struct bytes part);
bool bytes_contain(struct bytes bytes, const char *text);
/* `size` bytes from `offset`; `data` is NULL if they are not all there. */
struct bytes bytes_slice(struct bytes bytes, uint64_t offset, uint64_t size);
/* The little-endian number of `width` bytes at `offset`; 0 if they are not all there. */
uint64_t bytes_number(struct bytes bytes, uint64_t offset, size_t width);
/* The text from `offset` to the next NUL or the end; empty if `offset` is outside. */
const char *bytes_text(struct bytes bytes, uint64_t offset);

#include "support/base/buffer.h"

#include "support/base/text.h"

#include <string.h>

/* Keeps room for a final NUL. */
static void reserve(struct buffer *buffer, size_t more) {
    size_t needed = buffer->size + more + 1;
    if (needed <= buffer->capacity && buffer->data)
        return;
    buffer->capacity = needed > buffer->capacity * 2 ? needed + 15 : buffer->capacity * 2;
    buffer->data = arena_grow(buffer->data, buffer->size, buffer->capacity);
}

void buffer_add(struct buffer *buffer, const void *data, size_t size) {
    reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
}

void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(struct buffer *buffer, char c) {
    reserve(buffer, 1);
    buffer->data[buffer->size++] = c;
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_add_text(buffer, text_format_list(format, arguments));
    va_end(arguments);
}

char *buffer_text(struct buffer *buffer) {
    reserve(buffer, 0);
    buffer->data[buffer->size] = 0;
    return buffer->data;
}

struct bytes buffer_bytes(struct buffer *buffer) {
    return (struct bytes){buffer_text(buffer), buffer->size};
}

struct bytes bytes_of_text(const char *text) {
    return (struct bytes){text, strlen(text)};
}

bool bytes_equal(struct bytes a, struct bytes b) {
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Windows has no memmem. */
const char *bytes_find(struct bytes bytes, struct bytes part) {
    if (!bytes.data || !part.size)
        return bytes.data;
    for (const char *at = bytes.data, *end = at + bytes.size; (size_t)(end - at) >= part.size; at++) {
        at = memchr(at, *part.data, (size_t)(end - at) - part.size + 1);
        if (!at || memcmp(at, part.data, part.size) == 0)
            return at;
    }
    return NULL;
}

bool bytes_contain(struct bytes bytes, const char *text) {
    return bytes_find(bytes, bytes_of_text(text)) != NULL;
}

struct bytes bytes_slice(struct bytes bytes, uint64_t offset, uint64_t size) {
    if (!bytes.data || offset > bytes.size || size > bytes.size - offset)
        return (struct bytes){0};
    return (struct bytes){bytes.data + offset, (size_t)size};
}

uint64_t bytes_number(struct bytes bytes, uint64_t offset, size_t width) {
    struct bytes field = bytes_slice(bytes, offset, width);
    uint64_t number = 0;
    for (size_t i = field.size; i > 0; i--)
        number = number << 8 | (unsigned char)field.data[i - 1];
    return number;
}

const char *bytes_text(struct bytes bytes, uint64_t offset) {
    if (offset >= bytes.size)
        return "";
    const char *start = bytes.data + offset;
    size_t room = bytes.size - (size_t)offset;
    return memchr(start, 0, room) ? start : text_copy(start, room);
}

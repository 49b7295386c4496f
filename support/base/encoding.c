#include "support/base/encoding.h"

#include "support/base/text.h"

#define UTF8PROC_STATIC
#include <string.h>
#include <utf8proc.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00, FIRST_PAIRED = 0x10000 };

void encoding_add_utf8(struct buffer *buffer, uint32_t character) {
    uint8_t bytes[4];
    buffer_add(buffer, bytes, (size_t)utf8proc_encode_char((int32_t)character, bytes));
}

uint32_t encoding_next(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    int32_t character = 0;
    utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)strnlen(*text, sizeof character), &character);
    *text += size > 0 ? size : 1;
    return size > 0 ? (uint32_t)character : *bytes;
}

static uint32_t unit_at(struct bytes file, size_t offset, bool big_endian) {
    uint32_t unit = (uint32_t)bytes_number(file, offset, 2);
    return big_endian ? (unit >> 8 | (unit & 0xFF) << 8) : unit;
}

static struct bytes from_utf16(struct bytes file, size_t start, bool big_endian) {
    struct buffer text = {0};
    for (size_t i = start; i + 1 < file.size; i += 2) {
        uint32_t character = unit_at(file, i, big_endian), next = unit_at(file, i + 2, big_endian);
        if ((character & SURROGATE_MASK) == HIGH_SURROGATE && (next & SURROGATE_MASK) == LOW_SURROGATE) {
            character = FIRST_PAIRED + ((character - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
            i += 2;
        }
        encoding_add_utf8(&text, character);
    }
    return buffer_bytes(&text);
}

const char *encoding_from_utf16(struct bytes units) {
    return from_utf16(units, 0, false).data;
}

const char *encoding_decode(struct bytes file) {
    uint64_t first = bytes_number(file, 0, 2);
    if (first == 0xFEFF || first == 0xFFFE)
        file = from_utf16(file, 2, first == 0xFFFE);
    else if (first && first < 0x80 && file.size % 2 == 0) /* an ASCII letter and a NUL: UTF-16 without its BOM */
        file = from_utf16(file, 0, false);
    else if (bytes_number(file, 0, 3) == 0xBFBBEF)
        file = bytes_slice(file, 3, file.size - 3);
    return file.size && memchr(file.data, 0, file.size) ? NULL : text_copy(file.data, file.size);
}

static void add_unit(struct buffer *buffer, uint32_t unit) {
    buffer_add_char(buffer, (char)(unit & 0xFF));
    buffer_add_char(buffer, (char)(unit >> 8));
}

struct bytes encoding_to_utf16(const char *text) {
    size_t most = 2 * strlen(text) + 3;
    struct buffer wide = {arena_allocate(most), 0, most};
    add_unit(&wide, 0xFEFF);
    while (*text) {
        uint32_t character = encoding_next(&text);
        if (character >= FIRST_PAIRED) {
            add_unit(&wide, HIGH_SURROGATE + ((character - FIRST_PAIRED) >> 10));
            character = LOW_SURROGATE + (character & 0x3FF);
        }
        add_unit(&wide, character);
    }
    return buffer_bytes(&wide);
}

const char *encoding_from_western(const char *text) {
    /* Where the code page differs from Latin-1. */
    static const uint16_t from_0x80[] = {0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021,
                                         0x2C6,  0x2030, 0x160,  0x2039, 0x152,  0x8D,   0x17D,  0x8F,
                                         0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                         0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
    struct buffer result = {0};
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        encoding_add_utf8(&result, *byte >= 0x80 && *byte < 0xA0 ? from_0x80[*byte - 0x80] : *byte);
    return buffer_text(&result);
}

/* Windows pairs letters one to one, and only those that are a single unit of UTF-16. */
uint32_t encoding_lower(uint32_t character) {
    if (character < 0x80)
        return (uint32_t)text_lower_char((char)character);
    int32_t lower = utf8proc_tolower((int32_t)character);
    return character < FIRST_PAIRED && utf8proc_toupper(lower) == (int32_t)character ? (uint32_t)lower : character;
}

const char *encoding_fold(const char *text) {
    struct buffer result = {0};
    while (*text)
        encoding_add_utf8(&result, encoding_lower(encoding_next(&text)));
    return buffer_text(&result);
}

bool encoding_is_ascii(const char *text) {
    for (; *text; text++)
        if (*text & 0x80)
            return false;
    return true;
}

bool encoding_is_utf8(const char *text) {
    while (*text) {
        const char *start = text;
        if (encoding_next(&text) >= 0x80 && text == start + 1)
            return false;
    }
    return true;
}

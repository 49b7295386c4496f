#include "support/base/encoding.h"

#include "support/base/text.h"

#include <string.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00, FIRST_PAIRED = 0x10000 };

void encoding_add_utf8(struct buffer *buffer, uint32_t character) {
    static const unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned more = (unsigned)(character >= 0x80) + (character >= 0x800) + (character >= FIRST_PAIRED);
    buffer_add_char(buffer, (char)(lead[more] | character >> (6 * more)));
    while (more--)
        buffer_add_char(buffer, (char)(0x80 | (character >> (6 * more) & 0x3F)));
}

uint32_t encoding_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, FIRST_PAIRED};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (*bytes < 0xC2 || *bytes > 0xF4)
        return *bytes;
    unsigned more = 1U + (*bytes >= 0xE0) + (*bytes >= 0xF0);
    uint32_t character = *bytes & (0x3FU >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return *bytes;
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    if (character < least[more] || character > 0x10FFFF)
        return *bytes;
    *text += more;
    return character;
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
    struct buffer wide = {0};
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

uint32_t encoding_lower(uint32_t character) {
    /* Runs of capitals. Where the distance to the small letter is 1, the two alternate. */
    static const struct {
        uint32_t first, last;
        int distance;
    } capitals[] = {
        {'A', 'Z', 32},     {0xC0, 0xD6, 32},   {0xD8, 0xDE, 32},     {0x100, 0x12E, 1},   {0x132, 0x136, 1},
        {0x139, 0x147, 1},  {0x14A, 0x176, 1},  {0x178, 0x178, -121}, {0x179, 0x17D, 1},   {0x1A0, 0x1A4, 1},
        {0x1AF, 0x1AF, 1},  {0x1CD, 0x1DB, 1},  {0x1DE, 0x1EE, 1},    {0x1F8, 0x21E, 1},   {0x386, 0x386, 38},
        {0x388, 0x38A, 37}, {0x38C, 0x38C, 64}, {0x38E, 0x38F, 63},   {0x391, 0x3AB, 32},  {0x3C2, 0x3C2, 1},
        {0x400, 0x40F, 80}, {0x410, 0x42F, 32}, {0x460, 0x480, 1},    {0x48A, 0x4BE, 1},   {0x4C1, 0x4CD, 1},
        {0x4D0, 0x52E, 1},  {0x531, 0x556, 48}, {0x1E00, 0x1E94, 1},  {0x1EA0, 0x1EFE, 1}, {0xFF21, 0xFF3A, 32},
    };
    for (size_t i = 0; i < COUNT_OF(capitals) && character >= capitals[i].first; i++)
        if (character <= capitals[i].last && (capitals[i].distance != 1 || (character - capitals[i].first) % 2 == 0))
            return (uint32_t)((int)character + capitals[i].distance);
    return character;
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

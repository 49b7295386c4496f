#include "support/formats/ar.h"

#include "support/base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAGIC_SIZE = 8, HEADER_SIZE = 60, LONGEST_NAME = 4096 };
static const unsigned char field_starts[] = {0, 16, 28, 34, 40, 48, 58};

static uint64_t decimal(const char *digits, size_t most) {
    uint64_t number = 0;
    for (size_t i = 0; i < most && isdigit((unsigned char)digits[i]); i++)
        number = number * 10 + (uint64_t)(digits[i] - '0');
    return number;
}

bool ar_next(struct ar *ar) {
    bool thin = ar->file.size >= MAGIC_SIZE && memcmp(ar->file.data, "!<thin>\n", MAGIC_SIZE) == 0;
    if (!thin && (ar->file.size < MAGIC_SIZE || memcmp(ar->file.data, "!<arch>\n", MAGIC_SIZE) != 0))
        return false;
    ar->finished = MAGIC_SIZE + ar->at >= ar->file.size;
    ar->header = bytes_slice(ar->file, MAGIC_SIZE + ar->at, HEADER_SIZE);
    const char *header = ar->header.data;
    if (!header || !isdigit((unsigned char)header[field_starts[AR_SIZE]]))
        return false;
    bool is_table = header[0] == '/' && !isdigit((unsigned char)header[1]);
    ar->kind = is_table ? (header[1] == '/' ? AR_NAMES : AR_SYMBOLS) : (thin ? AR_THIN : AR_FILE);
    uint64_t size = ar->kind == AR_THIN ? 0 : decimal(header + field_starts[AR_SIZE], 10);
    ar->contents = bytes_slice(ar->file, MAGIC_SIZE + ar->at + HEADER_SIZE, size);
    if (ar->kind == AR_NAMES)
        ar->long_names = ar->contents;
    ar->at += HEADER_SIZE + size + size % 2;
    return ar->contents.data != NULL;
}

const char *ar_field(const struct ar *ar, enum ar_field field) {
    char *text = text_trim(
        text_copy(ar->header.data + field_starts[field], (size_t)(field_starts[field + 1] - field_starts[field])));
    if (field != AR_NAME)
        return text;
    /* "/123" is an offset into the table of long names, where GNU ends each with "/\n" and Microsoft with a NUL. */
    uint64_t start = text[0] == '/' && isdigit((unsigned char)text[1]) ? decimal(text + 1, 15) : UINT64_MAX,
             end = start;
    while (end < ar->long_names.size && end - start < LONGEST_NAME && !strchr("\n", ar->long_names.data[end]))
        end++;
    if (end > start)
        text = text_copy(ar->long_names.data + start, end - start);
    return text_ends(text, "/") ? text_copy(text, strlen(text) - 1) : text;
}

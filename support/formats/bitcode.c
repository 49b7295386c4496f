#include "support/formats/bitcode.h"

#include "support/base/text.h"

enum { BLOCK_STRINGS = 23, BLOCK_SYMBOLS = 25, OLDEST_VERSION = 2 };
/* Each field of the table is an offset and a count: into the strings for text, and into the table for a list. */
enum { FIELD_SYMBOLS = 28, FIELD_TRIPLE = 44, FIELD_DIRECTIVES = 60, FIELD_LIBRARIES = 68, FIELD_SIZE = 8 };
enum { SYMBOL_SIZE = 24, SYMBOL_FLAGS = 20, UNDEFINED = 1 << 3, GLOBAL = 1 << 10, LLVMS_OWN = 1 << 11, CODE = 1 << 13 };

bool bitcode_is(struct bytes file) {
    return bytes_number(file, 0, 4) == 0xDEC04342;
}

/* Such a block defines one abbreviation in 21 bits and uses it in 3 more. The size follows, 5 bits in every 6, and then
 * the bytes, from the next word on. */
static struct bytes blob_of(struct bytes block) {
    uint64_t size = 0, bit = 24;
    for (uint64_t shift = 0, piece = 32; (piece & 32) && shift < 40; shift += 5, bit += 6) {
        piece = bytes_number(block, bit / 8, 2) >> bit % 8;
        size |= (piece & 31) << shift;
    }
    return bytes_slice(block, (bit + 31) / 32 * 4, size);
}

/* A block at the top starts with a word that has its number after 2 bits, and a word that counts its words. */
static struct bytes find_blob(struct bytes file, uint64_t number) {
    for (uint64_t at = 4; at + 8 <= file.size; at += 8 + 4 * bytes_number(file, at + 4, 4))
        if ((bytes_number(file, at, 2) & 0x3FF) == (number << 2 | 1))
            return blob_of(bytes_slice(file, at + 8, 4 * bytes_number(file, at + 4, 4)));
    return (struct bytes){0};
}

static struct bytes field(struct bytes table, uint64_t at, struct bytes inside, uint64_t item_size) {
    return bytes_slice(inside, bytes_number(table, at, 4), bytes_number(table, at + 4, 4) * item_size);
}

static const char *text_field(struct bytes table, uint64_t at, struct bytes strings) {
    return text_concat(bytes_text(field(table, at, strings, 1), 0), "");
}

bool bitcode_scan(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents,
                  struct bytes *directives) {
    struct bytes table = find_blob(file, BLOCK_SYMBOLS), strings = find_blob(file, BLOCK_STRINGS);
    struct bytes symbols = field(table, FIELD_SYMBOLS, table, SYMBOL_SIZE);
    struct bytes libraries = field(table, FIELD_LIBRARIES, table, FIELD_SIZE);
    if (bytes_number(table, 0, 4) < OLDEST_VERSION || !strings.data || !symbols.data)
        return false;
    contents->is_x86 |= text_matches(text_field(table, FIELD_TRIPLE, strings), "i*86-*");
    *directives = field(table, FIELD_DIRECTIVES, strings, 1);
    for (uint64_t at = 0; wanted == COFF_LIBRARIES && at < libraries.size; at += FIELD_SIZE)
        strings_add(&contents->libraries, text_field(libraries, at, strings));
    for (uint64_t at = 0; wanted == COFF_SYMBOLS && at < symbols.size; at += SYMBOL_SIZE) {
        uint64_t flags = bytes_number(symbols, at + SYMBOL_FLAGS, 4);
        if ((flags & (UNDEFINED | GLOBAL | LLVMS_OWN)) == GLOBAL)
            LIST_ADD(contents,
                     (struct coff_symbol){.name = text_field(symbols, at, strings), .is_code = (flags & CODE) != 0});
    }
    return true;
}

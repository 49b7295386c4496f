/* Between UTF-8 and the encodings that editors and Microsoft's tools use. */
#pragma once
#include "support/base/buffer.h"

#include <stdbool.h>

/* The text of a file, without its BOM. UTF-16 is converted, in either byte order; other bytes stay as they are.
 * Returns NULL if the result would hold a NUL, as with a binary file. */
const char *encoding_decode(struct bytes file);

/* From UTF-16LE without a BOM. */
const char *encoding_from_utf16(struct bytes units);
/* UTF-16LE with a BOM. A byte that is not UTF-8 is taken as Latin-1. */
struct bytes encoding_to_utf16(const char *text);

/* Reads one character and moves past it. A byte that is not UTF-8 is taken as Latin-1. */
uint32_t encoding_next(const char **text);

void encoding_add_utf8(struct buffer *buffer, uint32_t character);
/* Text in code page 1252, which is what Wine gives the tools, as UTF-8. */
const char *encoding_from_western(const char *text);
/* In lower case, also beyond ASCII, for comparing names as Windows does. */
uint32_t encoding_lower(uint32_t character);
const char *encoding_fold(const char *text);

bool encoding_is_ascii(const char *text);
bool encoding_is_utf8(const char *text);

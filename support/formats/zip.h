/* The zip format, as PKWARE's APPNOTE gives it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
    ZIP_LOCAL_SIGNATURE = 0x04034b50,
    ZIP_CENTRAL_SIGNATURE = 0x02014b50,
    ZIP_END_SIGNATURE = 0x06054b50,
    ZIP_END64_SIGNATURE = 0x06064b50,
    ZIP_LOCATOR_SIGNATURE = 0x07064b50,

    /* The fixed part of each record. */
    ZIP_LOCAL_SIZE = 30,
    ZIP_CENTRAL_SIZE = 46,
    ZIP_END_SIZE = 22,
    ZIP_END64_SIZE = 56,
    ZIP_LOCATOR_SIZE = 20,

    ZIP_EXTRA_ZIP64 = 1,
    ZIP_EXTRA_UNICODE_NAME = 0x7075,
    ZIP_STORED = 0,
    ZIP_DEFLATED = 8,
    ZIP_FLAG_ENCRYPTED = 1,
    ZIP_FLAG_UTF8 = 1 << 11,

    /* An entry's attributes: MS-DOS's in the low half, and a Unix mode in the high one. */
    ZIP_DOS_DIRECTORY = 0x10,
    ZIP_MODE_FILE = 0100000,
    ZIP_MODE_DIRECTORY = 040000,
    ZIP_MODE_LINK = 0120000,
    ZIP_MODE_KIND = 0170000,

    ZIP_LONGEST_NAME = 65535,
    ZIP_MOST_ENTRIES = 10000000,
};

struct zip_entry {
    const char *name; /* a directory's ends with "/" */
    uint64_t size, compressed_size;
    uint64_t offset; /* of its local header */
    uint32_t crc, attributes;
    uint32_t time; /* MS-DOS's: the date in the high half */
    uint16_t method, flags;
};

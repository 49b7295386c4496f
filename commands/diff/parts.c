#include "commands/diff/parts.h"

#include "support/base/text.h"

#include <time.h>

void parts_add_packed(struct parts *parts, struct part part, void (*unpack)(void *part), const void *source,
                      uint64_t size, uint32_t crc) {
    part.bytes = bytes_of_text(text_format("%llu bytes, CRC %08x", (unsigned long long)size, crc));
    part.unpack = unpack;
    part.source = source;
    part.size = size;
    LIST_ADD(parts, part);
}

void parts_add_field(struct parts *parts, const char *name, enum cause cause, const char *value) {
    LIST_ADD(parts, (struct part){.name = name,
                                  .cause = cause,
                                  .bytes = bytes_of_text(value),
                                  .value = value,
                                  .derived = cause == CAUSE_CHECKSUM});
}

const char *parts_time(uint64_t seconds) {
    char text[40];
    const struct tm *date = seconds && seconds <= UINT32_MAX ? gmtime(&(time_t){(time_t)seconds}) : NULL;
    if (!date || !strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", date))
        return text_format("%llu", (unsigned long long)seconds);
    return text_concat(text, "");
}

bool parts_is_hash(uint64_t seconds) {
    enum { DAY = 24 * 60 * 60 };
    return seconds > INT32_MAX && seconds > (uint64_t)time(NULL) + DAY;
}

const char *parts_hexadecimal(struct bytes bytes) {
    enum { MOST_BYTES = 64 };
    struct buffer text = {0};
    for (size_t i = 0; i < bytes.size && i < MOST_BYTES; i++)
        buffer_format(&text, "%02x", (unsigned char)bytes.data[i]);
    return buffer_text(&text);
}

const char *parts_pdb_signature(struct bytes guid, uint64_t age) {
    return text_format("{%08x-%04x-%04x-%s-%s} age %u", (unsigned)bytes_number(guid, 0, 4),
                       (unsigned)bytes_number(guid, 4, 2), (unsigned)bytes_number(guid, 6, 2),
                       parts_hexadecimal(bytes_slice(guid, 8, 2)), parts_hexadecimal(bytes_slice(guid, 10, 6)),
                       (unsigned)age);
}

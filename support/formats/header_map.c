/* The format is that of clang's HeaderMapTypes.h. */
#include "support/formats/header_map.h"

#include "support/base/text.h"

#include <string.h>

struct head {
    uint32_t magic;
    uint16_t version, reserved;
    uint32_t texts_offset, entry_count, bucket_count, longest_path;
};

/* Offsets among the texts. A `name` of 0 marks a free bucket. */
struct bucket {
    uint32_t name, prefix, suffix;
};

/* clang's hash only adds up the letters, so a table needs much room to keep its searches short. */
enum { BUCKETS_AN_ENTRY = 8, MAGIC = 0x686D6170 };

static uint32_t hash_of(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++)
        hash += (uint32_t)text_lower_char(*name) * 13;
    return hash;
}

static uint32_t add_text(struct buffer *texts, const char *text) {
    uint32_t offset = (uint32_t)texts->size;
    buffer_add(texts, text, strlen(text) + 1);
    return offset;
}

struct bytes header_map_bytes(struct header_map map) {
    struct head head = {.magic = MAGIC, .version = 1, .bucket_count = 1};
    while (head.bucket_count <= map.count * BUCKETS_AN_ENTRY)
        head.bucket_count *= 2;
    struct bucket *buckets = arena_allocate(head.bucket_count * sizeof *buckets);
    struct buffer texts = {0}, file = {0};
    uint32_t prefix = add_text(&texts, "");
    LIST_FOR_EACH(entry, map) {
        uint32_t at = hash_of(entry->name) % head.bucket_count;
        while (buckets[at].name && !text_equal_any_case(texts.data + buckets[at].name, entry->name))
            at = (at + 1) % head.bucket_count;
        if (buckets[at].name)
            continue;
        if (!text_equal(texts.data + prefix, entry->prefix))
            prefix = add_text(&texts, entry->prefix);
        uint32_t name = add_text(&texts, entry->name), length = (uint32_t)(strlen(entry->prefix) + strlen(entry->name));
        buckets[at] = (struct bucket){name, prefix, name};
        head.entry_count++;
        head.longest_path = length > head.longest_path ? length : head.longest_path;
    }
    head.texts_offset = (uint32_t)(sizeof head + head.bucket_count * sizeof *buckets);
    buffer_add(&file, &head, sizeof head);
    buffer_add(&file, buckets, head.bucket_count * sizeof *buckets);
    buffer_add(&file, texts.data, texts.size);
    return buffer_bytes(&file);
}

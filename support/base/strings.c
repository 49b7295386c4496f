#include "support/base/strings.h"

#include "support/base/buffer.h"
#include "support/base/text.h"

#include <stdint.h>
#include <string.h>

struct strings strings_from(const char *const *items, size_t count) {
    size_t size = count * sizeof *items;
    return (struct strings){(const char **)arena_grow((const void *)items, size, size), count, count};
}

void strings_add(struct strings *list, const char *text) {
    LIST_ADD(list, text);
}

void strings_add_new(struct strings *list, const char *text) {
    if (!strings_contain(*list, text))
        strings_add(list, text);
}

void strings_extend(struct strings *list, struct strings more) {
    LIST_FOR_EACH(text, more)
        strings_add(list, *text);
}

void strings_add_each(struct strings *list, const char *option, struct strings values) {
    LIST_FOR_EACH(value, values) {
        strings_add(list, option);
        strings_add(list, *value);
    }
}

struct strings strings_tail(struct strings list, size_t first) {
    /* With no capacity, adding to the tail copies it instead of writing into `list`. */
    return first < list.count ? (struct strings){list.items + first, list.count - first, 0} : (struct strings){0};
}

bool strings_contain(struct strings list, const char *text) {
    LIST_FOR_EACH(item, list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

char *strings_join(struct strings list, const char *separator) {
    size_t size = 1;
    LIST_FOR_EACH(item, list)
        size += strlen(*item) + strlen(separator);
    struct buffer joined = {arena_allocate(size), 0, size};
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            buffer_add_text(&joined, separator);
        buffer_add_text(&joined, list.items[i]);
    }
    return buffer_text(&joined);
}

const char *strings_some(struct strings list, size_t most, const char *separator) {
    if (list.count <= most)
        return strings_join(list, separator);
    return text_format("%s and %zu more", strings_join(strings_from(list.items, most), separator), list.count - most);
}

static int compare(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list) {
    LIST_SORT(*list, compare);
}

static const char **slot_for(const struct string_set *set, const char *text) {
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (const char *c = text; *c; c++)
        hash = (hash ^ (unsigned char)*c) * 0x100000001b3U;
    for (hash ^= hash >> 32;; hash++) {
        const char **slot = &set->slots[hash & (set->capacity - 1)];
        if (!*slot || strcmp(*slot, text) == 0)
            return slot;
    }
}

bool string_set_add(struct string_set *set, const char *text) {
    if (set->count * 2 >= set->capacity) {
        struct string_set old = *set;
        set->capacity = old.capacity ? old.capacity * 4 : 64;
        set->slots = (const char **)arena_allocate(set->capacity * sizeof *set->slots);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.slots[i])
                *slot_for(set, old.slots[i]) = old.slots[i];
    }
    const char **slot = slot_for(set, text);
    if (*slot)
        return false;
    *slot = text;
    set->count++;
    return true;
}

bool string_set_has(const struct string_set *set, const char *text) {
    return set->count && *slot_for(set, text);
}

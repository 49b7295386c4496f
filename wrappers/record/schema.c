#include "wrappers/record/schema.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

#define ROW(record, member, type, class, ...) {offsetof(struct record, member), KEY_##type, KEY_##class, __VA_ARGS__},
#define SETTINGS_ROW(...) ROW(settings, __VA_ARGS__)
#define LOCK_ROW(...) ROW(lock, __VA_ARGS__, NULL, NULL, NULL)
#define LOCAL_ROW(...) ROW(local, __VA_ARGS__, NULL, NULL, NULL)
#define PROGRAM_KEY(id, key) key,

const struct key settings_keys[] = {SETTINGS_KEYS(SETTINGS_ROW){0}};
const struct key lock_keys[] = {LOCK_KEYS(LOCK_ROW){0}};
const struct key local_keys[] = {LOCAL_KEYS(LOCAL_ROW){0}};
const char *const program_keys[PROGRAM_COUNT] = {PROGRAMS(PROGRAM_KEY)};

static bool is_same(const char *a, const char *b) {
    return *a == *b && strcmp(a, b) == 0;
}

const struct key *schema_find(const struct key *keys, const char *section, const char *name) {
    for (const struct key *key = keys; key->section; key++)
        if ((!key->name || is_same(key->name, name)) && is_same(key->section, section))
            return key;
    return NULL;
}

const struct key *schema_key_at(const struct key *keys, size_t offset) {
    while (keys->section && keys->offset != offset)
        keys++;
    return keys;
}

const struct key *schema_key_of(const struct key *keys, const void *record, const void *member) {
    return schema_key_at(keys, (size_t)((const char *)member - (const char *)record));
}

void schema_set(const struct key *key, void *record, struct ini_entry entry) {
    void *member = (char *)record + key->offset;
    switch (key->type) {
    case KEY_TEXT:
        *(const char **)member = entry.value;
        break;
    case KEY_NUMBER:
        *(unsigned *)member = (unsigned)strtoul(entry.value, NULL, 10);
        break;
    case KEY_BOOLEAN:
        *(bool *)member = text_equal(entry.value, "true");
        break;
    case KEY_WORDS:
        *(struct strings *)member = text_split(entry.value, " ");
        break;
    case KEY_LIST:
        strings_add(member, entry.value);
        break;
    case KEY_SECTION:
        LIST_ADD((struct ini *)member, entry);
        break;
    case KEY_BACKEND:
        *(const struct backend **)member = backend_named(entry.value);
        break;
    case KEY_TARGET:
        *(const struct target **)member = target_named(entry.value);
        break;
    }
}

/* The value of a key that has one line, or NULL. */
static const char *value_of(enum key_type type, const void *member) {
    const struct strings *words = member;
    const struct backend *const *backend = (const struct backend *const *)member;
    switch (type) {
    case KEY_TEXT:
        return *(const char *const *)member;
    case KEY_NUMBER:
        return *(const unsigned *)member ? text_format("%u", *(const unsigned *)member) : NULL;
    case KEY_WORDS:
        return words->count ? strings_join(*words, " ") : NULL;
    case KEY_BACKEND:
        return *backend ? (*backend)->name : NULL;
    default:
        return NULL;
    }
}

struct ini schema_lines(const struct key *key, const void *record) {
    const void *member = (const char *)record + key->offset;
    const char *value = value_of(key->type, member);
    struct ini lines = {0};
    if (value)
        ini_add(&lines, key->section, key->name, value);
    if (key->type == KEY_LIST)
        LIST_FOR_EACH(item, *(const struct strings *)member)
            ini_add(&lines, key->section, key->name, *item);
    return key->type == KEY_SECTION ? *(const struct ini *)member : lines;
}

struct ini schema_all_lines(const struct key *keys, const void *record) {
    struct ini all = {0};
    for (const struct key *key = keys; key->section; key++) {
        struct ini lines = schema_lines(key, record);
        LIST_FOR_EACH(line, lines)
            LIST_ADD(&all, *line);
    }
    return all;
}

void schema_check_format(const struct ini *file, const char *path) {
    const char *format = ini_get(file, "vcwrap", "format");
    unsigned long long number = format ? strtoull(format + strspn(format, "\"' "), NULL, 10) : 0;
    if (number > SCHEMA_FORMAT)
        fail("%s has format %llu, and this vcwrap reads only up to %d; use the newer vcwrap that wrote it",
             path_native(path), number, SCHEMA_FORMAT);
}

bool schema_read(const struct key *keys, void *record, const char *path) {
    const char *text = file_try_text(path, SCHEMA_FILE_LIMIT);
    if (!text && os_stat(path).kind == OS_MISSING)
        return false;
    struct ini file = ini_parse(text ? text : file_read_text(path, "the file", SCHEMA_FILE_LIMIT), path);
    schema_check_format(&file, path);
    LIST_FOR_EACH(entry, file) {
        const struct key *key = schema_find(keys, entry->section, entry->key);
        if (key)
            schema_set(key, record, *entry);
    }
    return true;
}

enum program program_named(const char *key) {
    enum program program = 0;
    while (program < PROGRAM_COUNT && !text_equal(program_keys[program], key))
        program++;
    return program;
}

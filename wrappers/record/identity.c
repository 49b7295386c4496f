#include "wrappers/record/identity.h"

#include "support/base/text.h"
#include "wrappers/record/settings.h"

#include <string.h>

enum { DIGEST_SIZE = 64 };

/* A hash is shortened; the version or count after it is what people recognise. */
static const char *brief(const char *value) {
    if (!*value)
        return "nothing";
    return strspn(value, "0123456789abcdef") == DIGEST_SIZE ? text_format("%.12s%s", value, value + DIGEST_SIZE)
                                                            : value;
}

/* Earlier releases recorded a flag rule with its comment. */
static const char *values_of(const struct ini *ini, const struct ini_entry *line) {
    struct strings values = ini_get_all(ini, line->section, line->key);
    LIST_FOR_EACH(value, values)
        *value = settings_without_comment(*value);
    return strings_join(values, ", ");
}

static void compare(const struct ini_entry *line, const struct ini *wanted, const struct ini *found,
                    struct strings *differences) {
    const char *first = values_of(wanted, line), *second = values_of(found, line);
    if (!text_equal(first, second))
        strings_add_new(differences, text_format("[%s] %s: the lock has %s, here it is %s", line->section, line->key,
                                                 brief(first), brief(second)));
}

/* Whether a lock without this line says that the toolchain has no such thing. */
static bool is_addition(const struct ini_entry *line, const struct lock *wanted) {
    if (text_equal(line->section, "trees"))
        return ini_get(&wanted->trees, "trees", text_format("%.*s.1", (int)strcspn(line->key, "."), line->key)) != NULL;
    return text_equal(line->section, "settings") || text_among(line->key, "nvcc overlay");
}

static void compare_key(const struct key *key, const struct lock *wanted, const struct lock *found,
                        struct strings *differences) {
    struct ini first = schema_lines(key, wanted), second = schema_lines(key, found);
    LIST_FOR_EACH(line, first)
        compare(line, &first, &second, differences);
    LIST_FOR_EACH(line, second)
        if (is_addition(line, wanted))
            compare(line, &first, &second, differences);
}

struct strings identity_differences(const struct lock *wanted, const struct lock *found) {
    struct strings differences = {0}, versions = {0};
    for (const struct key *key = lock_keys; key->section; key++)
        if (key->class != KEY_DERIVED)
            compare_key(key, wanted, found, &differences);
    if (!differences.count)
        return differences;
    /* Versions decide nothing, but they say best what to install. */
    const char *const *const explaining[] = {&wanted->toolset, &wanted->sdk, &wanted->clang, &wanted->cuda,
                                             &wanted->cudnn};
    for (size_t i = 0; i < COUNT_OF(explaining); i++)
        compare_key(schema_key_of(lock_keys, wanted, (const void *)explaining[i]), wanted, found, &versions);
    strings_extend(&versions, differences);
    return versions;
}

struct strings identity_setting_differences(const struct lock *lock, const struct settings *settings) {
    struct strings differences = {0};
    struct lock found = {.settings = settings_for_lock(settings)};
    compare_key(schema_key_of(lock_keys, lock, &lock->settings), lock, &found, &differences);
    return differences;
}

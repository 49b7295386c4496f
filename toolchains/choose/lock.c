#include "toolchains/choose/lock.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

const char *lock_finish(struct survey *survey) {
    struct lock *lock = &survey->toolchain.lock;
    struct ini surveyed = schema_all_lines(lock_keys, lock);
    lock->fingerprint = sha256_of(bytes_of_text(ini_format(&surveyed)));
    lock->format = SCHEMA_FORMAT;
    lock->settings = settings_for_lock(&survey->toolchain.settings);
    lock->settings_hash = sha256_of(bytes_of_text(settings_canonical(&survey->toolchain.settings)));
    struct ini whole = schema_all_lines(lock_keys, lock);
    return text_concat(
        "# Written by `vcwrap init`. Commit it; `vcwrap init DIR --locked FILE` makes this toolchain again.\n",
        ini_format(&whole));
}

struct lock lock_read(const char *path) {
    struct lock lock = {0};
    if (!schema_read(lock_keys, &lock, path))
        fail("cannot read the lock %s: %s", path_native(path), os_error());
    if (!lock.fingerprint || !lock.tools.count)
        fail("%s is not a whole lock; name the " LOCK_FILE " that `vcwrap init` wrote", path_native(path));
    return lock;
}

void lock_apply_settings(struct survey *survey) {
    const struct ini had = survey->toolchain.settings.values;
    LIST_FOR_EACH(entry, survey->locked.settings) {
        size_t size = strcspn(entry->key, ".");
        if (!entry->key[size])
            continue;
        const char *section = text_copy(entry->key, size), *key = entry->key + size + 1;
        const struct key *setting = schema_find(settings_keys, section, key);
        if (setting)
            survey_set(survey, setting, entry->value);
        else if (!strings_contain(ini_get_all(&had, section, key), settings_without_comment(entry->value)))
            survey->settings = text_format("%s\n[%s]\n%s = %s\n", survey->settings, section, key, entry->value);
    }
    survey->toolchain.settings =
        settings_parse(survey->settings, path_join(survey->toolchain.directory, SETTINGS_FILE));
}

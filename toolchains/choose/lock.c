#include "toolchains/choose/lock.h"

#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

#include <string.h>

/* A linker reads only the folder itself, where GCC also keeps its compilers. */
static struct strings library_files(const char *directory) {
    struct strings names = os_list(directory), libraries = {0};
    LIST_FOR_EACH(name, names)
        if ((text_among(text_lower(path_suffix(*name)), ".a .o .lib .obj .dll") || strstr(*name, ".so")) &&
            file_exists(path_join(directory, *name)))
            strings_add(&libraries, *name);
    return libraries;
}

const char *lock_list_tree(const char *name, const char *directory) {
    struct strings files = text_after(name, "library.") ? library_files(directory) : directory_files(directory);
    struct buffer listing = {0};
    LIST_FOR_EACH(file, files) {
        const char *path = path_join(directory, *file), *digest = sha256_of_file(path);
        if (!digest)
            fail("cannot read %s: %s", path_native(path), os_error());
        buffer_format(&listing, "%s %s/%s\n", digest, name, *file);
    }
    return buffer_text(&listing);
}

const char *lock_tree_value(const char *listing) {
    return text_format("%s %zu files", sha256_of(bytes_of_text(listing)), text_lines(listing).count);
}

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
        else if (!strings_contain(ini_get_all(&had, section, key), entry->value))
            survey->settings = text_format("%s\n[%s]\n%s = %s\n", survey->settings, section, key, entry->value);
    }
    survey->toolchain.settings =
        settings_parse(survey->settings, path_join(survey->toolchain.directory, SETTINGS_FILE));
}

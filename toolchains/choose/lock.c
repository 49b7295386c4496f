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

static void add_settings(struct ini *lock, const struct settings *settings) {
    struct strings lines = text_lines(settings_canonical(settings));
    LIST_FOR_EACH(line, lines) {
        size_t key_size = strcspn(*line, "=");
        ini_add(lock, "settings", text_copy(*line, key_size), *line + key_size + 1);
    }
}

const char *lock_finish(struct survey *survey) {
    struct ini *lock = &survey->toolchain.lock, finished = {0};
    const char *fingerprint = sha256_of(bytes_of_text(ini_format(lock)));
    ini_add(&finished, "vcwrap", "format", text_format("%d", SETTINGS_FORMAT));
    ini_add(&finished, "vcwrap", "fingerprint", fingerprint);
    ini_add(&finished, "vcwrap", "settings", sha256_of(bytes_of_text(settings_canonical(&survey->toolchain.settings))));
    add_settings(&finished, &survey->toolchain.settings);
    LIST_FOR_EACH(entry, *lock)
        LIST_ADD(&finished, *entry);
    *lock = finished;
    return text_concat(
        "# Written by `vcwrap init`. Commit it; `vcwrap init DIR --locked FILE` makes this toolchain again.\n",
        ini_format(lock));
}

struct ini lock_read(const char *path) {
    struct ini lock = ini_parse(file_read_text(path, "the lock", TOOLCHAIN_FILE_LIMIT), path);
    settings_check_format(&lock, path);
    if (!ini_get(&lock, "vcwrap", "fingerprint") || !ini_get(&lock, "facts", "backend"))
        fail("%s is not a whole lock; name the " LOCK_FILE " that `vcwrap init` wrote", path_native(path));
    return lock;
}

void lock_apply_settings(struct survey *survey) {
    const struct ini had = survey->toolchain.settings.values;
    LIST_FOR_EACH(entry, survey->locked) {
        size_t size = strcspn(entry->key, ".");
        if (!text_equal(entry->section, "settings") || !entry->key[size])
            continue;
        const char *section = text_copy(entry->key, size), *key = entry->key + size + 1;
        if (!text_among(key, "add pass drop replace"))
            survey_set(survey, section, key, entry->value);
        else if (!strings_contain(ini_get_all(&had, section, key), entry->value))
            survey->settings = text_format("%s\n[%s]\n%s = %s\n", survey->settings, section, key, entry->value);
    }
    survey->toolchain.settings =
        settings_parse(survey->settings, path_join(survey->toolchain.directory, SETTINGS_FILE));
}

/* A hash is shortened; the version or count after it is what people recognise. */
static const char *brief(struct strings values) {
    if (!values.count)
        return "nothing";
    const char *value = strings_join(values, ", ");
    return strspn(value, "0123456789abcdef") == 64 ? text_format("%.12s%s", value, value + 64) : value;
}

static void compare_keys_of(const struct ini *keys, const struct ini *wanted, const struct ini *found,
                            struct strings *differences) {
    LIST_FOR_EACH(entry, *keys) {
        struct strings first = ini_get_all(wanted, entry->section, entry->key),
                       second = ini_get_all(found, entry->section, entry->key);
        if (!text_equal(entry->section, "vcwrap") &&
            (first.count != second.count || !text_equal(strings_join(first, "\n"), strings_join(second, "\n"))))
            strings_add_new(differences, text_format("[%s] %s: the lock has %s, here it is %s", entry->section,
                                                     entry->key, brief(first), brief(second)));
    }
}

struct strings lock_differences(const struct ini *wanted, const struct ini *found) {
    struct strings differences = {0};
    compare_keys_of(wanted, wanted, found, &differences);
    compare_keys_of(found, wanted, found, &differences);
    return differences;
}

struct strings lock_setting_differences(const struct ini *lock, const struct settings *settings) {
    struct ini wanted = {0}, found = {0};
    LIST_FOR_EACH(entry, *lock)
        if (text_equal(entry->section, "settings"))
            LIST_ADD(&wanted, *entry);
    add_settings(&found, settings);
    return lock_differences(&wanted, &found);
}

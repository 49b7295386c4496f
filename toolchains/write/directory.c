#include "toolchains/write/directory.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/overlay.h"
#include "toolchains/write/template.h"
#include "wrappers/record/version.h"

#include <string.h>

/* Locked while `init` runs. Made first, it also marks the directory as ours. */
#define GUARD_FILE ".vcwrap"
/* The files and trees that the last `init` wrote. */
#define WRITTEN_FILE ".vcwrap.written"

static const char *path_of(const struct survey *survey, const char *name) {
    return path_join(survey->toolchain.directory, name);
}

static void check_ours(const struct survey *survey) {
    const char *directory = survey->toolchain.directory;
    struct strings names = directory_list(directory);
    if (strings_contain(names, GUARD_FILE) ||
        (strings_contain(names, SETTINGS_FILE) && strings_contain(names, "vcwrap.bazelrc")))
        return;
    LIST_FOR_EACH(name, names) /* what a team commits may be there already */
        if (!text_among(*name, SETTINGS_FILE " " LOCK_FILE " .gitignore .gitattributes fetched") &&
            !(text_equal(*name, "overlay") && strings_contain(names, SETTINGS_FILE)))
            fail("%s already holds %s, and `vcwrap init` did not make it; name a new or empty directory",
                 path_native(directory), *name);
}

/* Only a newer format stops `init`: whatever else is wrong with a lock or a vcwrap.local, it writes them anew. */
struct old_file {
    const char *path;
    struct ini ini;
};

static void parse_old_file(void *context) {
    struct old_file *file = context;
    const char *text = file_try_text(file->path, SCHEMA_FILE_LIMIT);
    file->ini = ini_parse(text ? text : "", file->path);
}

static struct ini read_old_file(const struct survey *survey, const char *name) {
    struct old_file file = {.path = path_of(survey, name)};
    fail_catch(parse_old_file, &file);
    schema_check_format(&file.ini, file.path);
    return file.ini;
}

static const char *first_settings(void) {
    struct buffer keys = {0};
    for (const struct key *setting = settings_keys; setting->section; setting++) {
        if (setting == settings_keys || !text_equal(setting->section, setting[-1].section))
            buffer_format(&keys, "\n[%s]\n", setting->section);
        buffer_format(&keys, "# %s", setting->help);
        if (setting->choices && !text_among("true", setting->choices) && !text_equal(setting->choices, "NUMBER"))
            buffer_format(&keys, " (%s)",
                          text_replace(text_replace(setting->choices, " ", ", "), "NUMBER", "or a number"));
        buffer_format(&keys, "\n%s =%s%s\n", setting->name, *setting->initial ? " " : "", setting->initial);
    }
    return template_fill("repository/vcwrap.ini.tpl", STRINGS("keys", buffer_text(&keys)));
}

struct os_lock *directory_open(struct survey *survey) {
    const char *directory = survey->toolchain.directory;
    enum os_kind kind = os_stat(directory).kind;
    if (kind != OS_MISSING && kind != OS_DIRECTORY)
        fail("%s is a file; name a new or empty directory", path_native(directory));
    check_ours(survey);
    directory_make(directory);
    struct os_lock *guard = os_lock(path_of(survey, GUARD_FILE));
    if (!guard)
        fail("cannot write in %s: %s; name a directory of your own", path_native(directory), os_error());
    if (directory_list(directory).count == 1)
        os_remove_at_exit(kind == OS_MISSING ? directory : path_of(survey, GUARD_FILE));

    const char *path = path_of(survey, SETTINGS_FILE);
    survey->settings =
        file_exists(path) ? file_read_text(path, "the settings file", SCHEMA_FILE_LIMIT) : first_settings();
    survey->toolchain.settings = settings_parse(survey->settings, path);
    if (read_old_file(survey, LOCAL_FILE).count)
        schema_read(local_keys, &survey->previous, path_of(survey, LOCAL_FILE));
    const char *own = sha256_of_file(os_executable());
    if (read_old_file(survey, LOCK_FILE).count && text_equal(own, sha256_of_file(path_of(survey, OWN_PROGRAM))))
        schema_read(lock_keys, &survey->previous_lock, path_of(survey, LOCK_FILE));
    if (!cli_has(survey->call, "--locked"))
        survey->hashes = hashes_read(directory);
    return guard;
}

static const char *local_text(const struct survey *survey, const char *fingerprint) {
    struct local local = survey->toolchain.local;
    local.format = SCHEMA_FORMAT;
    local.version = VCWRAP_VERSION;
    local.fingerprint = fingerprint;
    local.id = fingerprint ? toolchain_id(&survey->toolchain) : NULL;
    local.directory = survey->toolchain.directory;
    struct ini lines = schema_all_lines(local_keys, &local);
    return text_concat("# Where this machine keeps the tools. Written by `vcwrap init`; do not commit it.\n",
                       ini_format(&lines));
}

static struct strings written_before(const char *directory) {
    const char *text = file_try_text(path_join(directory, WRITTEN_FILE), SCHEMA_FILE_LIMIT);
    return text_split(text ? text : "", "\r\n");
}

struct strings directory_changes(const char *directory, const struct local *local, struct hashes *hashes) {
    const char *manifest = listing_read_manifest(directory);
    if (!local->directory) /* the first release kept no listing of its own files */
        return (struct strings){0};
    if (!os_same_file(local->directory, directory))
        return STRINGS(
            text_format("moved: %s (its files still name %s)", path_native(directory), path_native(local->directory)));
    if (!manifest)
        return STRINGS(text_concat("missing: ", path_native(path_join(directory, MANIFEST_FILE))));
    return listing_changes(manifest, listing_of_own_files(hashes, directory, written_before(directory)),
                           MANIFEST_OWN_FILES, directory);
}

static bool holds(const struct survey *survey, const char *name, const char *text) {
    return text_equal(file_try_text(path_of(survey, name), SCHEMA_FILE_LIMIT), text);
}

static bool is_current(const struct survey *survey) {
    struct hashes hashes = {.known = survey->hashes.known};
    return survey->previous_lock.fingerprint &&
           holds(survey, LOCAL_FILE, local_text(survey, survey->toolchain.lock.fingerprint)) &&
           !directory_changes(survey->toolchain.directory, &survey->previous, &hashes).count;
}

void directory_begin_writing(struct survey *survey) {
    os_keep_at_exit(survey->toolchain.directory);
    os_keep_at_exit(path_of(survey, GUARD_FILE));
    survey->is_current = is_current(survey);
    if (!survey->is_current)
        file_write_text(path_of(survey, LOCAL_FILE), local_text(survey, NULL));
    if (!holds(survey, SETTINGS_FILE, survey->settings)) /* an unchanged file keeps its encoding */
        file_write_text(path_of(survey, SETTINGS_FILE), survey->settings);
}

/* A killed `init` leaves the file that it was staging, NAME.PROCESS.tmp, and all of bin/ is an input of each action. */
static void remove_staged(const char *folder) {
    struct strings names = directory_list(folder);
    LIST_FOR_EACH(name, names) {
        unsigned long long process = 0;
        const char *number = text_ends(*name, ".tmp") ? path_suffix(path_with_suffix(*name, "")) : "";
        if (*number && text_to_number(number + 1, &process))
            os_remove(path_join(folder, *name));
    }
}

static bool is_still_written(const struct survey *survey, const char *relative) {
    LIST_FOR_EACH(written, survey->written)
        if (text_equal(*written, relative) || path_inside(*written, relative) || path_inside(relative, *written))
            return true;
    return false;
}

static void remove_stale(const struct survey *survey, const char *relative) {
    const char *root = survey->toolchain.directory, *path = path_normalize(path_of(survey, relative));
    if (is_still_written(survey, relative) || !path_inside(path, root))
        return;
    do {
        os_remove(path);
        path = path_parent(path);
    } while (path_inside(path, root) && !directory_list(path).count);
}

void directory_finish(struct survey *survey, const char *lock_text) {
    const char *directory = survey->toolchain.directory;
    struct strings before = written_before(directory), folders = STRINGS(".", OVERLAY_PATCHES);
    LIST_FOR_EACH(relative, survey->written)
        strings_add_new(&folders, path_parent(*relative));
    LIST_FOR_EACH(relative, before) {
        strings_add_new(&folders, path_parent(*relative));
        if (!text_equal(*relative, MANIFEST_FILE))
            remove_stale(survey, *relative);
    }
    LIST_FOR_EACH(folder, folders)
        remove_staged(path_of(survey, *folder));

    buffer_add_text(&survey->manifest, listing_of_own_files(&survey->hashes, directory, survey->written));
    file_write(path_of(survey, MANIFEST_FILE), buffer_bytes(&survey->manifest));
    hashes_write(&survey->hashes, directory);
    file_write_text(path_of(survey, WRITTEN_FILE), text_concat(strings_join(survey->written, "\n"), "\n"));
    file_write_text(path_of(survey, LOCAL_FILE), local_text(survey, survey->toolchain.lock.fingerprint));
    file_write_text(path_of(survey, LOCK_FILE), lock_text);
}

#include "toolchains/write/directory.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/earlier.h"
#include "toolchains/write/outputs.h"
#include "toolchains/write/template.h"
#include "wrappers/record/mark.h"
#include "wrappers/record/version.h"

/* Locked while `init` runs. Made first, it also marks the directory as ours. */
#define GUARD_FILE ".vcwrap"
#define IGNORE_FILE ".gitignore"

enum { LEDGER_LIMIT = 256 * MEBIBYTE, MOST_NAMED = 5 };

static const char *path_of(const struct survey *survey, const char *name) {
    return path_join(survey->toolchain.directory, name);
}

static void check_ours(const struct survey *survey) {
    const char *directory = survey->toolchain.directory;
    struct strings names = directory_list(directory);
    if (strings_contain(names, GUARD_FILE))
        return;
    LIST_FOR_EACH(name, names) /* what a team commits may be there already */
        if (!text_among(*name, SETTINGS_FILE " " LOCK_FILE " " IGNORE_FILE " .gitattributes " PORTABLE_FOLDER) &&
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

struct bytes directory_ledger(const char *directory, const struct local *local) {
    struct bytes ledger = ledger_lines(os_read_file(path_join(directory, LEDGER_FILE), LEDGER_LIMIT));
    return ledger.data ? ledger : earlier_ledger(directory, local);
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
    if (read_old_file(survey, LOCK_FILE).count && mark_is_this_program(path_of(survey, OWN_PROGRAM)))
        schema_read(lock_keys, &survey->previous_lock, path_of(survey, LOCK_FILE));
    survey->ledger = directory_ledger(directory, &survey->previous);
    if (!cli_has(survey->call, "--locked"))
        survey->listing.known = survey->ledger;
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

static bool is_listed(struct bytes ledger, const char *name) {
    const char *listed = ledger_find(ledger, LEDGER_WRITTEN, name).path;
    return OS_IS_WINDOWS ? listed != NULL : text_equal(listed, name);
}

/* What lies in the folders that compilers search for these files, and is not in the ledger. */
static struct strings strangers(const char *directory, struct bytes ledger, struct strings names) {
    struct strings folders = {0}, found = {0};
    LIST_FOR_EACH(name, names)
        if (toolchain_searched_folder(*name))
            strings_add_new(&folders, toolchain_searched_folder(*name));
    LIST_FOR_EACH(folder, folders) {
        struct strings files = outputs_on_disk(directory, *folder);
        LIST_FOR_EACH(file, files)
            if (!is_listed(ledger, *file))
                strings_add(&found, *file);
    }
    return found;
}

struct strings directory_changes(const char *directory, const struct local *local, bool hashes_all) {
    if (local->directory && !os_same_file(local->directory, directory))
        return STRINGS(
            text_format("moved: %s (its files still name %s)", path_native(directory), path_native(local->directory)));
    struct bytes ledger = directory_ledger(directory, local);
    if (!ledger.data)
        return STRINGS(text_concat("missing: ", path_native(path_join(directory, LEDGER_FILE))));
    struct ledger_entries written = ledger_below(ledger, LEDGER_WRITTEN, NULL);
    struct strings changes = {0}, names = {0};
    LIST_FOR_EACH(entry, written) {
        strings_add(&names, entry->path);
        if (!entry->digest)
            continue;
        const char *digest = listing_written(hashes_all ? (struct bytes){0} : ledger, directory, entry->path).digest;
        if (!text_equal(digest, entry->digest))
            strings_add(&changes, text_format("%s: %s", digest ? "changed" : "missing",
                                              path_native(path_join(directory, entry->path))));
    }
    struct strings added = strangers(directory, ledger, names);
    LIST_FOR_EACH(name, added)
        strings_add(&changes, text_concat("added: ", path_native(path_join(directory, *name))));
    return changes;
}

/* The folder of `name`, or one above it, that is a link or a file. What lies behind it is not in this directory. */
static const char *false_folder(const struct survey *survey, const char *name, struct string_set *true_folders) {
    const char *folder = path_parent(name);
    if (text_equal(folder, ".") || string_set_has(true_folders, folder))
        return NULL;
    const char *above = false_folder(survey, folder, true_folders), *path = path_of(survey, folder);
    if (above || os_is_link(path) || file_exists(path))
        return above ? above : folder;
    string_set_add(true_folders, folder);
    return NULL;
}

/* What a commit has to do. */
struct work {
    struct strings pending;   /* the names to write */
    struct strings stale;     /* what an earlier `init` wrote and this one does not */
    struct strings obstacles; /* what is in the way, and is not ours */
};

static struct work find_work(const struct survey *survey) {
    struct work work = {0};
    struct strings wanted = {0};
    struct string_set true_folders = {0};
    LIST_FOR_EACH(output, survey->outputs) {
        strings_add(&wanted, output->name);
        const char *folder = false_folder(survey, output->name, &true_folders);
        if (!folder && output_is_current(survey, output))
            continue;
        strings_add(&work.pending, output->name);
        const char *occupant = folder ? folder : output->name, *path = path_of(survey, occupant);
        if (file_name_is_taken(path) && (!is_listed(survey->ledger, occupant) || directory_is_real(path)))
            strings_add_new(&work.obstacles, occupant);
    }
    struct ledger_entries written = ledger_below(survey->ledger, LEDGER_WRITTEN, NULL);
    LIST_FOR_EACH(entry, written) {
        const char *path = path_normalize(path_of(survey, entry->path));
        if (!string_set_has(&survey->outputs.names, entry->path) &&
            text_equal(path_inside(path, survey->toolchain.directory), entry->path) &&
            !false_folder(survey, entry->path, &true_folders) && !directory_is_real(path))
            strings_add(&work.stale, entry->path);
    }
    struct strings added = strangers(survey->toolchain.directory, survey->ledger, wanted);
    LIST_FOR_EACH(name, added)
        if (!string_set_has(&survey->outputs.names, *name))
            strings_add_new(&work.obstacles, *name);
    return work;
}

/* Names the files before they are written, so that the next `init` may replace them if this one is killed. */
static void claim(const struct survey *survey, struct strings names) {
    struct ledger_entries entries = ledger_below(survey->ledger, LEDGER_WRITTEN, NULL);
    LIST_FOR_EACH(name, names)
        if (!is_listed(survey->ledger, *name))
            LIST_ADD(&entries, (struct ledger_entry){.role = LEDGER_WRITTEN, .path = *name});
    file_write(path_of(survey, LEDGER_FILE), ledger_format(entries));
}

static void write_ledger(struct survey *survey) {
    const char *directory = survey->toolchain.directory;
    const struct ledger_entry program = listing_written(survey->ledger, directory, OWN_PROGRAM);
    LIST_FOR_EACH(output, survey->outputs) {
        bool is_wrapper = output->kind == OUTPUT_WRAPPER;
        struct ledger_entry entry = is_wrapper ? program : listing_written(survey->ledger, directory, output->name);
        entry.path = output->name;
        entry.stamp = is_wrapper ? os_stamp(path_of(survey, output->name)) : entry.stamp;
        entry.origin = output->source ? ledger_origin(output->source) : 0;
        LIST_ADD(&survey->listing.entries, entry);
    }
    file_write(path_of(survey, LEDGER_FILE), ledger_format(survey->listing.entries));
}

static bool holds(const struct survey *survey, const char *name, const char *text) {
    return text_equal(file_try_text(path_of(survey, name), SCHEMA_FILE_LIMIT), text);
}

/* For the files that users keep. One that is unchanged keeps its encoding, a link stays a link, and the mode stays. A
 * new lock gets the mode of the settings, since it repeats them. */
static void save(const struct survey *survey, const char *name, const char *text) {
    if (holds(survey, name, text))
        return;
    const char *real = os_real_path(path_of(survey, name)), *path = real ? real : path_of(survey, name);
    struct os_status model = os_stat(real ? real : path_of(survey, SETTINGS_FILE));
    const char *staged = file_stage(path);
    if (!os_write_file(staged, bytes_of_text(""), false) ||
        (model.kind == OS_FILE && !os_set_mode(staged, (model.mode & 0666) | 0200)) ||
        !os_write_file(staged, bytes_of_text(text), false) || (real && !os_set_mode(staged, model.mode)))
        fail("cannot write %s: %s", path_native(path), os_error());
    file_commit(staged, path);
}

void directory_commit(struct survey *survey, const char *lock_text) {
    outputs_sweep(survey, STRINGS(SETTINGS_FILE, LOCK_FILE, LOCAL_FILE, LEDGER_FILE, IGNORE_FILE));
    struct work work = find_work(survey);
    if (work.obstacles.count)
        fail("%s holds %s, which `vcwrap init` did not make and would have to replace; move %s away, and run it again",
             path_native(survey->toolchain.directory), strings_some(work.obstacles, MOST_NAMED, ", "),
             work.obstacles.count == 1 ? "that" : "those");
    os_keep_at_exit(survey->toolchain.directory);
    os_keep_at_exit(path_of(survey, GUARD_FILE));
    const char *local = local_text(survey, survey->toolchain.lock.fingerprint);
    bool changes = work.pending.count || work.stale.count || !holds(survey, LOCAL_FILE, local);
    if (changes)
        file_write_text(path_of(survey, LOCAL_FILE), local_text(survey, NULL));
    save(survey, SETTINGS_FILE, survey->settings);
    if (!file_name_is_taken(path_of(survey, IGNORE_FILE)))
        file_write_text(path_of(survey, IGNORE_FILE), template_text("repository/gitignore"));
    if (changes) {
        claim(survey, work.pending);
        LIST_FOR_EACH(name, work.stale)
            output_remove(survey, *name);
        LIST_FOR_EACH(output, survey->outputs) /* asked again: on Windows a stale name may differ only in case */
            if (!output_is_current(survey, output))
                output_write(survey, output);
    }
    write_ledger(survey);
    file_write_text(path_of(survey, LOCAL_FILE), local);
    save(survey, LOCK_FILE, lock_text);
}

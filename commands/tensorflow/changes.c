/* Writing the set-up into the checkout, and taking it out again. */
#include "commands/tensorflow/setup.h"
#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/template.h"

#include <string.h>

#define MARK "# Written by `vcwrap tensorflow`"
#define IMPORT "import %workspace%/" SETUP_RC
#define COMMENT MARK "; its --undo removes these two lines. Your own options go below, where they win."
/* In SETUP_FOLDER. The first hides the folder from Git and marks it as ours; the second is USER_RC as the user saved
 * it. */
#define IGNORE_FILE ".gitignore"
#define SAVED_RC "bazelrc.user.saved"

void setup_add_file(struct setup *setup, const char *name, const char *text) {
    LIST_ADD(setup, (struct setup_file){name, bytes_of_text(text), false, NULL});
}

void setup_add_template(struct setup *setup, const char *name, const char *template, struct strings values) {
    setup_add_file(setup, name, template_fill(path_join("tensorflow", template), values));
}

const char *setup_read(const struct setup *setup, const char *name) {
    const char *text = file_try_text(path_join(setup->checkout, name), MEBIBYTE);
    return text ? text : "";
}

static bool is_ours(const char *path) {
    const char *text = file_try_text(path, MEBIBYTE);
    return text && text_after(text, MARK);
}

bool setup_has_users_script(const struct setup *setup) {
    const char *path = path_join(setup->checkout, PYTHON_SCRIPT);
    return file_exists(path) && !is_ours(path);
}

/* The user's own lines of USER_RC, with their line ends. */
static const char *users_lines(const char *text) {
    struct buffer kept = {0};
    for (size_t size; *text; text += size) {
        size = strcspn(text, "\n");
        size += text[size] != 0;
        const char *line = text_trim(text_copy(text, size));
        if (!text_equal(line, IMPORT) && !text_after(line, MARK))
            buffer_add(&kept, text, size);
    }
    return buffer_text(&kept);
}

static const char *read_user_rc(const char *path) {
    return file_exists(path) ? file_read_text(path, "Bazel options file", MEBIBYTE) : NULL;
}

/* Through a link, as people keep such a file with their other settings. */
static void write_user_rc(const char *path, struct bytes contents) {
    file_write(file_exists(path) ? os_real_path(path) : path, contents);
}

static bool is_current(const struct setup_file *file, const char *path) {
    if (file->link)
        return os_is_link(path) && os_same_file(path, path_join(path_parent(path), file->link));
    return !os_is_link(path) && file_holds(path, file->contents);
}

static void write_file(const struct setup_file *file, const char *path) {
    if (file->link || os_is_link(path))
        file_remove(path);
    if (file->link)
        directory_make(path_parent(path));
    else
        file_write(path, file->contents);
    if ((file->link && !os_symbolic_link(file->link, path)) || (file->executable && !os_set_mode(path, 0755)))
        fail("cannot write %s: %s", path_native(path), os_error());
}

/* Counts what is not wanted below `name`, and removes it. It follows no link, since those lead into the checkout. */
static size_t prune(const char *folder, const char *name, const struct string_set *wanted, bool dry_run) {
    const char *path = path_join(folder, name);
    if (string_set_has(wanted, name))
        return 0;
    size_t count = os_is_link(path) || !directory_exists(path);
    struct strings entries = count ? (struct strings){0} : directory_list(path);
    LIST_FOR_EACH(entry, entries)
        count += prune(folder, path_normalize(path_join(name, *entry)), wanted, dry_run);
    if (!dry_run && (!entries.count || !directory_list(path).count))
        file_remove(path);
    return count;
}

/* Returns how many files differ from those wanted. */
static size_t update_folder(const struct setup *setup, const char *folder, bool dry_run) {
    struct string_set wanted = {0};
    string_set_add(&wanted, IGNORE_FILE);
    string_set_add(&wanted, SAVED_RC);
    size_t changed = 0;
    LIST_FOR_EACH(file, *setup) {
        const char *path = path_join(folder, file->name);
        if (!string_set_add(&wanted, file->name) || is_current(file, path))
            continue;
        changed++;
        if (!dry_run)
            write_file(file, path);
    }
    struct strings present = directory_list(folder);
    LIST_FOR_EACH(name, present)
        changed += prune(folder, *name, &wanted, dry_run);
    return changed;
}

/* The script that packs the wheel takes its Python from this file, which configure writes. */
static const char *python_script(const struct setup *setup, const char *path) {
    if (!setup->packer || setup_has_users_script(setup) || !directory_exists(path_parent(path)))
        return NULL;
    const char *text = text_format(MARK ".\nexport PYTHON_BIN_PATH=%s\n", quoting_quote(QUOTING_SHELL, setup->packer));
    return file_holds(path, bytes_of_text(text)) ? NULL : text;
}

/* Such a file may hold a token, so the copy is for its owner alone. */
static void save_user_rc(const char *rc, const char *copy) {
    file_write_text(copy, "");
    if (!os_set_mode(copy, 0600))
        fail("cannot write %s: %s", path_native(copy), os_error());
    file_write(copy, file_read(rc, "Bazel options file", MEBIBYTE));
}

/* The import comes last, so that Bazel never reads a set-up that is half there. */
struct strings setup_apply(const struct setup *setup, bool dry_run) {
    const char *folder = path_join(setup->checkout, SETUP_FOLDER), *rc = path_join(setup->checkout, USER_RC);
    const char *script_path = path_join(setup->checkout, PYTHON_SCRIPT), *script = python_script(setup, script_path);
    const char *before = read_user_rc(rc), *own = users_lines(before ? before : "");
    const char *end = strstr(own, "\r\n") ? "\r\n" : "\n";
    const char *after = text_format("%s%s%s%s%s", COMMENT, end, IMPORT, end, own);
    if (directory_list(folder).count && !is_ours(path_join(folder, IGNORE_FILE)))
        fail("%s was not made by vcwrap, and is where the set-up goes; move it away", path_native(folder));
    if (!dry_run)
        file_write_text(path_join(folder, IGNORE_FILE), MARK ".\n*\n");

    struct strings changes = {0};
    size_t files = update_folder(setup, folder, dry_run);
    if (files)
        strings_add(&changes, text_format(SETUP_FOLDER ": %zu %s", files, files == 1 ? "file" : "files"));
    if (script)
        strings_add(&changes, PYTHON_SCRIPT ": the Python that packs the wheel");
    if (script && !dry_run)
        file_write_text(script_path, script);
    bool is_stale = !setup->packer && is_ours(script_path);
    if (is_stale)
        strings_add(&changes, PYTHON_SCRIPT ": removed");
    if (is_stale && !dry_run)
        file_remove(script_path);
    if (file_holds(rc, bytes_of_text(after)))
        return changes;
    strings_add(&changes, USER_RC ": `" IMPORT "` at its start");
    if (dry_run)
        return changes;
    if (before && text_equal(before, own))
        save_user_rc(rc, path_join(folder, SAVED_RC));
    write_user_rc(rc, bytes_of_text(after));
    return changes;
}

static void restore_user_rc(const char *rc, const char *own, const char *saved_path) {
    struct bytes saved = os_read_file(saved_path, MEBIBYTE);
    if (saved.data && text_equal(encoding_decode(saved), own))
        write_user_rc(rc, saved);
    else if (*own)
        write_user_rc(rc, bytes_of_text(own));
    else
        file_remove(rc);
}

struct strings setup_undo(const char *checkout, bool dry_run) {
    const char *folder = path_join(checkout, SETUP_FOLDER), *rc = path_join(checkout, USER_RC);
    const char *text = read_user_rc(rc), *script = path_join(checkout, PYTHON_SCRIPT);
    struct strings changes = {0}, doomed = {0};
    if (text && !text_equal(text, users_lines(text))) {
        strings_add(&changes, USER_RC ": the import of " SETUP_RC);
        if (!dry_run)
            restore_user_rc(rc, users_lines(text), path_join(folder, SAVED_RC));
    }
    if (is_ours(script))
        strings_add(&doomed, PYTHON_SCRIPT);
    if (is_ours(path_join(folder, IGNORE_FILE)))
        strings_add(&doomed, SETUP_FOLDER);
    strings_extend(&changes, doomed);
    for (size_t i = 0; i < doomed.count && !dry_run; i++)
        file_remove(path_join(checkout, doomed.items[i]));
    return changes;
}

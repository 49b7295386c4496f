#include "wrappers/record/locked.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/mark.h"
#include "wrappers/record/trees.h"

#include <string.h>

enum { SECOND = 1000000000, CHEAP_TO_HASH = 8 * MEBIBYTE };

struct locked_file {
    const char *what; /* "header", "compiler" */
    struct ledger_entry entry;
};

struct check {
    const struct toolchain *toolchain;
    struct bytes file, ledger;
    LIST_OF(struct locked_file);
    struct string_set folders;
};

/* Windows cannot replace a mapped file, so no check keeps the ledger open. */
static struct check begin(const struct toolchain *toolchain) {
    struct bytes file = os_map(toolchain->ledger);
    return (struct check){.toolchain = toolchain, .file = file, .ledger = ledger_lines(file)};
}

static struct check begin_with_ledger(const struct toolchain *toolchain) {
    struct check check = begin(toolchain);
    if (!check.ledger.data)
        fail("%s is missing, or an earlier vcwrap wrote it; run `%s`", path_native(toolchain->ledger),
             toolchain_init_command(toolchain));
    return check;
}

static _Noreturn void fail_changed(const struct toolchain *toolchain, const char *what, const char *path) {
    const char *init = toolchain_init_command(toolchain), *own = path_inside(path, toolchain->local_directory);
    if (mark_is_this_program(path))
        fail("the %s %s is this wrapper itself, which would call itself without end; run `%s`", what, path_native(path),
             init);
    if (own && !text_after(own, PORTABLE_FOLDER "/"))
        fail("the %s %s is not as `init` wrote it; run `%s` to restore it, and keep an edit of a CUDA header as a "
             "patch, with `vcwrap overlay`",
             what, path_native(path), init);
    fail("the %s %s has changed and does not match " LOCK_FILE "; restore it, or run `%s` to accept it", what,
         path_native(path), init);
}

static _Noreturn void fail_gone(const struct toolchain *toolchain, const char *what, const char *path) {
    fail("the %s %s is gone, as after an update; run `%s` to use what is installed now", what, path_native(path),
         toolchain_init_command(toolchain));
}

static _Noreturn void fail_added(const struct toolchain *toolchain, const char *what, const char *path) {
    fail("the %s %s is not in " LOCK_FILE ", which covers its folder; remove it, or run `%s` to accept it", what,
         path_native(path), toolchain_init_command(toolchain));
}

static void check_hash(const struct toolchain *toolchain, const struct locked_file *file) {
    const char *digest = sha256_of_file(file->entry.path);
    if (!digest || !file->entry.digest || !text_after_any_case(file->entry.digest, digest))
        fail_changed(toolchain, file->what, file->entry.path);
}

/* A file with its old size and time of modification has been copied, or changed by someone who set the time back. An
 * edit touches a few files. A copy, as into a container, touches them all, and hashing them in each call is too slow.
 */
static void finish(struct check *check) {
    os_unmap(check->file);
    struct check touched = {0};
    uint64_t size = 0;
    LIST_FOR_EACH(file, *check) {
        struct os_stamp now = os_stamp(file->entry.path), then = file->entry.stamp;
        if (ledger_stamps_equal(now, then))
            continue;
        if (!now.changed)
            fail_gone(check->toolchain, file->what, file->entry.path);
        if (then.changed && now.size == then.size && now.modified / SECOND == then.modified / SECOND) {
            LIST_ADD(&touched, *file);
            size += now.size;
        } else {
            check_hash(check->toolchain, file);
        }
    }
    if (size <= CHEAP_TO_HASH || touched.count * 2 <= check->count)
        LIST_FOR_EACH(file, touched)
            check_hash(check->toolchain, file);
}

void locked_check_tools(const struct toolchain *toolchain, const char *key) {
    if (!toolchain->ledger || (key && !string_set_add(toolchain->checked_tools, key)))
        return;
    struct check check = {.toolchain = toolchain,
                          .ledger = ledger_read_tools(toolchain->ledger, &toolchain->local.tools)};
    LIST_FOR_EACH(tool, toolchain->local.tools) {
        const char *rest = key ? text_after(tool->key, key) : "";
        if (!rest || (*rest && *rest != '.'))
            continue;
        struct ledger_entry entry = ledger_find(check.ledger, LEDGER_TOOL, tool->value);
        if (!entry.path)
            entry.digest = ini_get(&toolchain->lock.tools, "tools", tool->key);
        entry.path = tool->value;
        LIST_ADD(&check, (struct locked_file){tool->key, entry});
    }
    finish(&check);
}

static bool has_new_names(const struct check *check, const char *folder) {
    struct ledger_entry entry = ledger_find(check->ledger, LEDGER_FOLDER, folder);
    return entry.path && os_stamp(entry.path).modified != entry.stamp.modified;
}

/* A compile does not report the header that it did not find, and then takes another or fails __has_include. */
static void check_none_gone(struct check *check, const char *folder) {
    if (!string_set_add(&check->folders, folder) || !has_new_names(check, folder))
        return;
    static const enum ledger_role roles[] = {LEDGER_HEADER, LEDGER_FOLDER};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        struct ledger_entries entries = ledger_below(check->ledger, roles[i], folder);
        LIST_FOR_EACH(entry, entries)
            if (!strchr(entry->path + strlen(folder) + 1, '/') && !os_stamp(entry->path).changed)
                fail_gone(check->toolchain, i ? "folder" : "header", entry->path);
    }
}

static bool is_in_tree(const struct toolchain *toolchain, const char *path) {
    LIST_FOR_EACH(tree, toolchain->local.trees)
        if (tree_role(tree->key) == LEDGER_HEADER && path_inside(path, tree->value))
            return true;
    return false;
}

/* The path relative to the wrapper directory, under either of its names; NULL if it lies elsewhere. */
static const char *own_name(const struct toolchain *toolchain, const char *path) {
    const char *name = path_inside(path, toolchain->local_directory);
    return name || !toolchain->local.directory ? name : path_inside(path, toolchain->local.directory);
}

static void add_header(struct check *check, const char *path) {
    const struct toolchain *toolchain = check->toolchain;
    const char *name = own_name(toolchain, path);
    bool is_own = name && toolchain_searched_folder(name);
    struct ledger_entry entry =
        ledger_find(check->ledger, is_own ? LEDGER_WRITTEN : LEDGER_HEADER, is_own ? name : path);
    if (!entry.path && (is_own || is_in_tree(toolchain, path)))
        fail_added(toolchain, "header", path);
    if (!entry.path)
        return;
    if (is_own)
        entry.path = path_join(text_copy(path, (size_t)(name - path)), entry.path);
    else
        check_none_gone(check, path_parent(entry.path));
    LIST_ADD(check, (struct locked_file){"header", entry});
}

void locked_check_headers(const struct toolchain *toolchain, struct strings headers) {
    if (!toolchain->ledger || !headers.count)
        return;
    struct check check = begin_with_ledger(toolchain);
    LIST_FOR_EACH(path, headers)
        add_header(&check, *path);
    LIST_FOR_EACH(tree, toolchain->local.trees)
        if (tree_role(tree->key) == LEDGER_HEADER)
            check_none_gone(&check, tree->value);
    finish(&check);
}

static void add_trees(struct check *check, enum ledger_role role, const char *what) {
    struct ledger_entries entries = ledger_below(check->ledger, role, NULL);
    LIST_FOR_EACH(entry, entries)
        LIST_ADD(check, (struct locked_file){what, *entry});
    LIST_FOR_EACH(tree, check->toolchain->local.trees) {
        bool may_have_more = tree_role(tree->key) == role && has_new_names(check, tree->value);
        struct strings names = may_have_more ? tree_files(tree->key, tree->value) : (struct strings){0};
        LIST_FOR_EACH(name, names) {
            const char *path = path_join(tree->value, *name);
            if (!text_equal(ledger_find(check->ledger, role, path).path, path))
                fail_added(check->toolchain, what, path);
        }
    }
}

/* The import libraries that `init` made, and on Windows its copies of the toolkit's libraries. */
static void add_written(struct check *check, const char *folder) {
    const char *name = folder ? own_name(check->toolchain, folder) : NULL;
    struct ledger_entries entries =
        name ? ledger_below(check->ledger, LEDGER_WRITTEN, name) : (struct ledger_entries){0};
    LIST_FOR_EACH(entry, entries) {
        entry->path = path_join(folder, entry->path + strlen(name) + 1);
        if (text_ends(entry->path, ".lib") && entry->stamp.size <= LEDGER_LARGEST_WRITTEN)
            LIST_ADD(check, (struct locked_file){"library", *entry});
    }
}

void locked_check_libraries(const struct toolchain *toolchain) {
    if (!toolchain->ledger)
        return;
    struct check check = begin_with_ledger(toolchain);
    add_trees(&check, LEDGER_LIBRARY, "library");
    add_written(&check, toolchain->local.cuda_library);
    LIST_FOR_EACH(folder, toolchain->local.library)
        add_written(&check, *folder);
    finish(&check);
}

void locked_check_every_header(const struct toolchain *toolchain) {
    if (!toolchain->ledger)
        return;
    struct check check = begin_with_ledger(toolchain);
    add_trees(&check, LEDGER_HEADER, "header");
    finish(&check);
}

/* A directory of an earlier release has no ledger, and its lock covers none of them. */
void locked_check_runtime(const struct toolchain *toolchain) {
    if (!toolchain->ledger)
        return;
    struct check check = begin(toolchain);
    add_trees(&check, LEDGER_RUNTIME, "runtime library");
    struct ledger_entries libraries = ledger_below(check.ledger, LEDGER_LIBRARY, NULL);
    LIST_FOR_EACH(entry, libraries) /* MinGW keeps its DLLs among its libraries */
        if (text_ends(entry->path, ".dll"))
            LIST_ADD(&check, (struct locked_file){"runtime library", *entry});
    finish(&check);
}

#include "wrappers/wine/drive_c.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/protocol.h"

#include <stdlib.h>
#include <string.h>

/* The judge's process must not end the run, so these functions only say whether they succeeded. */

static bool copy_file(const char *from, const char *to, unsigned mode) {
    struct bytes contents = os_map(from);
    bool is_copied = contents.data && os_write_file(to, contents, false) && os_set_mode(to, mode);
    os_unmap(contents);
    return is_copied;
}

static bool link_contents(const char *from, const char *to) {
    struct strings names = os_list(from);
    bool is_linked = os_make_directory(to, false);
    LIST_FOR_EACH(name, names) {
        /* The path of Wine's own file is mostly short enough to lie in the link's inode, which halves its cost. */
        const char *original = path_join(from, *name), *target = os_read_link(original);
        bool is_shorter = target && *target == '/' && strlen(target) < strlen(original) && file_exists(target);
        is_linked = is_linked && os_symbolic_link(is_shorter ? target : original, path_join(to, *name));
    }
    return is_linked;
}

/* A link that leads nowhere goes, or else a new file would appear at its other end. */
static bool own_one(const char *path) {
    const char *original = os_read_link(path), *staged = text_concat(path_parent(path), "/.vcwrap-copy");
    if (!original)
        return true;
    original = path_join(path_parent(path), original);
    struct os_status status = os_stat(original);
    if (status.kind == OS_FILE)
        return copy_file(original, staged, status.mode) && os_rename(staged, path);
    if (status.kind == OS_DIRECTORY)
        return link_contents(original, staged) && os_remove(path) && os_rename(staged, path);
    return status.kind == OS_OTHER || os_remove(path);
}

static bool own_path(const char *drive, const char *path) {
    return strlen(path) <= strlen(drive) || (own_path(drive, path_parent(path)) && own_one(path));
}

/* Wine links folders such as Documents to the user's own, which can be huge. Those stay empty, and so does a loop. */
static bool is_left_empty(const char *drive, const char *path) {
    const char *original = os_read_link(path);
    if (!original || !directory_exists(path))
        return false;
    const char *place = os_real_path(path_parent(original)), *real = os_real_path(path);
    return os_is_link(original) && (path_inside(path, path_join(drive, "users")) || !place || !real ||
                                    text_equal(place, real) || path_inside(place, real));
}

static bool own_tree(const char *drive, const char *path) {
    if (is_left_empty(drive, path))
        return os_remove(path) && os_make_directory(path, false);
    bool is_own = own_one(path);
    struct strings names = os_list(path);
    LIST_FOR_EACH(name, names)
        is_own = is_own && own_tree(drive, path_join(path, *name));
    return is_own;
}

void wine_drive_c_own(const char *drive, const char *path) {
    if (!own_path(drive, path_join(drive, path)))
        fail("cannot make %s for Wine: %s; free some space, or point TMPDIR at another directory",
             path_join(drive, path), os_error());
}

/* Wine deletes and renames an open file by its real path, so the judge remembers by which link each was reached. */
static struct alias {
    char *real, *shown;
    struct alias *next;
} *aliases[4096];

static struct alias **alias_of(const char *real) {
    size_t hash = 0;
    for (const char *at = real; *at; at++)
        hash = hash * 31 + (unsigned char)*at;
    struct alias **alias = &aliases[hash % COUNT_OF(aliases)];
    while (*alias && !text_equal((*alias)->real, real))
        alias = &(*alias)->next;
    return alias;
}

static bool remember(const char *drive, const char *shown) {
    const char *real = os_real_path(shown);
    if (!real || text_after(real, drive))
        return true;
    struct alias **alias = alias_of(real);
    if (!*alias && !(*alias = calloc(1, sizeof **alias)))
        return false;
    free((*alias)->real);
    free((*alias)->shown);
    (*alias)->real = strdup(real);
    (*alias)->shown = strdup(shown);
    return (*alias)->shown != NULL;
}

static const char *judge(const void *context, enum os_access access, const char *path, const char *directory) {
    const char *drive = context, *shown = path;
    if (!text_after(path, drive)) {
        const char *real = directory ? directory : access == OS_ALTERS || access == OS_MOVES ? path : NULL;
        const struct alias *alias = real ? *alias_of(real) : NULL;
        if (!alias)
            return path;
        shown = text_concat(alias->shown, path + strlen(real));
    }
    const char *plain = path_normalize(shown);
    if (!text_after(plain, drive))
        return path;
    if (access == OS_READS)
        return remember(drive, plain) ? path : NULL;
    return own_path(drive, plain) && (access != OS_MOVES || own_tree(drive, plain)) ? shown : NULL;
}

struct os_watch *wine_drive_c_protect(const char *drive, bool may_watch) {
    struct os_watch *watch = may_watch ? os_watch_start(judge, drive) : NULL;
    if (!watch && !own_tree(drive, drive))
        fail("cannot copy Wine's drive C to %s: %s; free 1 GB, or point TMPDIR at another directory", drive,
             os_error());
    return watch;
}

static void add_files(struct strings *files, const char *drive, const char *folder) {
    struct strings names = os_list(path_join(drive, folder));
    LIST_FOR_EACH(name, names) {
        const char *relative = *folder ? path_join(folder, *name) : *name, *path = path_join(drive, relative);
        if (os_is_link(path) || text_among(relative, "windows/temp " PARENT_FOLDER))
            continue;
        struct os_status status = os_stat(path);
        if (status.kind == OS_DIRECTORY)
            add_files(files, drive, relative);
        else
            strings_add(files, text_format("%s\t%llu %lld", relative, (unsigned long long)status.size,
                                           (long long)status.modified));
    }
}

struct strings wine_drive_c_files(const char *drive) {
    struct strings files = {0};
    add_files(&files, drive, "");
    return files;
}

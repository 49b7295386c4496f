#include "toolchains/fetch/destination.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/inventory.h"
#include "toolchains/fetch/moves.h"
#include "toolchains/fetch/unpack.h"

/* Holds for each part an inventory, which also marks its folder as ours. */
#define STATE ".fetch"
#define GUARD STATE "/guard"
/* NEW and OLD are laid out like DEST itself. */
#define WORK STATE "/work"
#define JOURNAL WORK "/journal"
#define NEW WORK "/new"
#define OLD WORK "/old"
#define EDITED "edited"

enum { MOST_NAMES = 20 };

struct update {
    const struct cache *cache;
    const char *directory;
    struct parts *parts;
    bool exactly;
    struct moves moves;
    const char *aside;             /* a free name, for the files that the user changed */
    struct strings edited, in_way; /* those, and the added files whose names a new part needs */
};

static const char *inventory_name(enum part_id id) {
    return path_join(STATE, part_kinds[id].name);
}

static const char *folder_path(const char *directory, enum part_id id) {
    return path_join(directory, part_kinds[id].folder);
}

static bool is_ours(const char *directory, enum part_id id) {
    return file_exists(path_join(directory, inventory_name(id)));
}

bool destination_has(const char *directory, enum part_id id, const struct part *part) {
    return inventory_vouches(path_join(directory, inventory_name(id)), folder_path(directory, id), id, part);
}

void destination_check(const char *directory, const struct parts *parts) {
    if (file_name_is_taken(directory) && !directory_exists(directory))
        fail("%s is a file; name a directory", path_native(directory));
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        const char *folder = folder_path(directory, id);
        if (parts->of[id].version && (file_exists(folder) || os_list(folder).count) && !is_ours(directory, id))
            fail("%s exists, and `vcwrap fetch` did not make it; move it away, or name another directory",
                 path_native(folder));
    }
}

struct old_lock {
    const char *path, *text; /* the text is as vcwrap would write it */
    struct parts parts;      /* those that are there */
    bool is_ours;            /* it says nothing but what was unpacked here */
};

static void read_old_lock(void *context) {
    struct old_lock *lock = context;
    lock->parts = parts_read_lock(lock->path);
    lock->text = parts_lock_text(&lock->parts);
}

static struct old_lock old_lock_in(const char *directory) {
    struct old_lock lock = {.path = path_join(directory, FETCH_LOCK_FILE)};
    lock.is_ours = !fail_catch(read_old_lock, &lock) && !os_is_link(lock.path);
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        lock.is_ours &= !lock.parts.of[id].version || is_ours(directory, id);
        if (!is_ours(directory, id) || !file_name_is_taken(folder_path(directory, id)))
            lock.parts.of[id] = (struct part){0};
    }
    return lock;
}

struct parts destination_parts(const char *directory) {
    return old_lock_in(directory).parts;
}

/* A first run that fails removes the guard, which another may be waiting for. */
static struct os_lock *take_turn(const char *directory) {
    const char *guard = path_join(directory, GUARD);
    for (;;) {
        directory_make(path_parent(guard));
        struct os_lock *lock = os_lock(guard);
        if (!lock)
            fail("cannot write in %s: %s; name a directory of your own", path_native(directory), os_error());
        if (file_exists(guard))
            return lock;
        os_unlock(lock);
    }
}

static struct moves moves_in(const char *directory) {
    return (struct moves){.directory = directory, .journal = path_join(directory, JOURNAL)};
}

void destination_recover(const char *directory) {
    if (!file_exists(path_join(directory, JOURNAL)))
        return;
    struct os_lock *lock = take_turn(directory);
    moves_undo(moves_in(directory));
    os_unlock(lock);
}

static const char *in_dest(const struct update *update, const char *name) {
    return path_join(update->directory, name);
}

/* Returns the inventory's text. */
static const char *unpack(const struct update *update, enum part_id id, const struct part *part, const char *folder) {
    cache_payloads(update->cache, part->payloads);
    if (!update->cache->quiet)
        print("Unpacking %s %s\n", part_kinds[id].title, part->version);
    unpack_part(update->cache, id, part, folder, in_dest(update, WORK "/scratch"));
    return inventory_text(folder, id, part);
}

/* Where no inventory says which files are the vendor's, the earlier part's archives do. */
static struct inventory earlier_inventory(const struct update *update, enum part_id id, const struct part *earlier) {
    struct inventory inventory = inventory_read(in_dest(update, inventory_name(id)));
    if (inventory.part || !earlier->version)
        return inventory;
    if (destination_has(update->directory, id, earlier))
        return inventory_parse(inventory_text(folder_path(update->directory, id), id, earlier));
    return inventory_parse(unpack(update, id, earlier, folder_path(in_dest(update, WORK "/earlier"), id)));
}

static void set_aside(struct update *update, const char *name) {
    STRINGS_ADD(&update->moves.names, name, path_join(update->aside, name));
    strings_add(&update->edited, name);
}

/* Plans the rescue of the user's files below `relative` in a part's folder. Returns whether the new folder gets any. */
static bool rescue(struct update *update, const char *folder, const struct inventory *vendors, const char *relative) {
    bool carries = false;
    struct strings entries = directory_list(in_dest(update, path_join(folder, relative)));
    LIST_FOR_EACH(entry, entries) {
        const char *inner = path_join(relative, *entry), *name = path_join(folder, inner);
        const char *path = in_dest(update, name), *successor = in_dest(update, path_join(NEW, name));
        if (directory_is_real(path) && (string_set_has(&vendors->folders, inner) || directory_is_real(successor))) {
            carries |= rescue(update, folder, vendors, inner);
        } else if (string_set_has(&vendors->files, inner)) {
            if (!inventory_is_intact(vendors, in_dest(update, folder), inner))
                set_aside(update, name);
        } else if (!file_name_is_taken(successor)) {
            STRINGS_ADD(&update->moves.names, name, path_join(NEW, name));
            carries = true;
        } else if (!files_are_equal(path, successor)) {
            strings_add(&update->in_way, name);
        }
    }
    return carries;
}

static void replace(struct update *update, const char *name, bool has_successor) {
    if (file_name_is_taken(in_dest(update, name)))
        STRINGS_ADD(&update->moves.names, name, path_join(OLD, name));
    if (has_successor)
        STRINGS_ADD(&update->moves.names, path_join(NEW, name), name);
}

/* `part` is absent if the folder is to go. */
static void stage_part(struct update *update, enum part_id id, const struct part *part, const struct part *earlier) {
    const char *folder = part_kinds[id].folder, *path = in_dest(update, folder), *staged = in_dest(update, NEW);
    if (file_name_is_taken(path) && !directory_is_real(path))
        fail("%s is a link or a file, which `fetch` does not replace; move it away, or name another directory",
             path_native(path));
    if (part->version)
        file_write_text(path_join(staged, inventory_name(id)), unpack(update, id, part, folder_path(staged, id)));
    struct inventory vendors = earlier_inventory(update, id, earlier);
    bool carries = rescue(update, folder, &vendors, "");
    if (carries)
        directory_make(folder_path(staged, id));
    replace(update, folder, carries || part->version);
    replace(update, inventory_name(id), part->version);
}

static void stage_lock(struct update *update, const struct old_lock *old) {
    const char *text = parts_lock_text(update->parts);
    if (text_equal(old->text, text))
        return;
    file_write_text(in_dest(update, NEW "/" FETCH_LOCK_FILE), text);
    if (old->is_ours || !file_name_is_taken(old->path)) {
        replace(update, FETCH_LOCK_FILE, true);
        return;
    }
    set_aside(update, FETCH_LOCK_FILE);
    STRINGS_ADD(&update->moves.names, NEW "/" FETCH_LOCK_FILE, FETCH_LOCK_FILE);
}

static const char *some_of(struct strings names) {
    return path_native(strings_some(names, MOST_NAMES, ", "));
}

static void carry_out(void *context) {
    struct update *update = context;
    const char *directory = update->directory, *work = in_dest(update, WORK);
    moves_undo(update->moves);
    destination_check(directory, update->parts);
    file_remove(work); /* a killed run's */
    os_remove_at_exit(work);
    for (unsigned number = 2; file_name_is_taken(in_dest(update, update->aside)); number++)
        update->aside = text_format(EDITED "-%u", number);

    struct old_lock old = old_lock_in(directory);
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        struct part *part = &update->parts->of[id];
        if (!part->version && !update->exactly && old.parts.of[id].version)
            *part = old.parts.of[id];
        else if (part->version ? !destination_has(directory, id, part) : update->exactly && is_ours(directory, id))
            stage_part(update, id, part, &old.parts.of[id]);
    }
    if (update->in_way.count)
        fail("%s has files of yours where the vendor's would go (%s), so nothing was changed; move them away",
             path_native(directory), some_of(update->in_way));
    stage_lock(update, &old);
    os_keep_at_exit(work); /* from here on it may hold the earlier compilers */
    if (update->moves.names.count)
        moves_make(update->moves);
}

void destination_fill(const struct cache *cache, const char *directory, struct parts *parts, bool exactly) {
    bool is_new = !directory_exists(directory);
    struct update update = {cache, directory, parts, exactly, .moves = moves_in(directory), .aside = EDITED};
    struct os_lock *lock = take_turn(directory);
    const char *failure = fail_catch(carry_out, &update), *state = in_dest(&update, STATE);
    if (os_stat(update.moves.journal).kind == OS_MISSING)
        os_remove(in_dest(&update, WORK));
    os_keep_at_exit(in_dest(&update, WORK));
    const char *unused = is_new && os_list(directory).count == 1 ? directory : state;
    bool is_left = os_list(state).count == 1 && !os_remove(unused);
    os_unlock(lock);
    if (is_left && !os_list(state).count) /* Windows may delete the guard only once it is closed */
        os_remove(unused);
    if (failure)
        fail("%s", failure);
    if (update.edited.count)
        warn("you had changed %s; your versions are now in %s", some_of(update.edited),
             path_native(in_dest(&update, update.aside)));
}

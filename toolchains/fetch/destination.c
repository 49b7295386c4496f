#include "toolchains/fetch/destination.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/unpack.h"

/* Holds the guard, the work in progress, and for each part a seal, which also marks its folder as ours. */
#define STATE_FOLDER ".fetch"

static const char *state_path(const char *directory, const char *name) {
    return path_join(path_join(directory, STATE_FOLDER), name);
}

static const char *seal_path(const char *directory, enum part_id id) {
    return state_path(directory, part_kinds[id].name);
}

static const char *folder_path(const char *directory, enum part_id id) {
    return path_join(directory, part_kinds[id].folder);
}

/* A hash of the part, and of its files' names and sizes. NULL if a file has changed since `sealed`. */
static const char *seal_of(const char *folder, enum part_id id, const struct part *part, int64_t sealed) {
    struct parts alone = {0};
    alone.of[id] = *part;
    const char *seal = sha256_of(bytes_of_text(parts_lock_text(&alone)));
    struct strings files = directory_files(folder);
    LIST_FOR_EACH(file, files) {
        struct os_status status = os_stat(path_join(folder, *file));
        if (status.modified > sealed)
            return NULL;
        seal = sha256_of(bytes_of_text(text_format("%s %llu %s", seal, (unsigned long long)status.size, *file)));
    }
    return seal;
}

bool destination_has(const char *directory, enum part_id id, const struct part *part) {
    const char *path = seal_path(directory, id), *seal = file_try_text(path, KIBIBYTE);
    return seal && text_equal(seal, seal_of(folder_path(directory, id), id, part, os_stat(path).modified));
}

void destination_check(const char *directory, const struct parts *parts) {
    if (os_stat(directory).kind != OS_MISSING && !directory_exists(directory))
        fail("%s is a file; name a directory", path_native(directory));
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        const char *folder = folder_path(directory, id);
        if (parts->of[id].version && (file_exists(folder) || os_list(folder).count) &&
            !file_exists(seal_path(directory, id)))
            fail("%s exists, and `vcwrap fetch` did not make it; move it away, or name another directory",
                 path_native(folder));
    }
}

struct old_lock {
    const char *path;
    struct parts parts;
};

static void read_old_lock(void *context) {
    struct old_lock *lock = context;
    lock->parts = parts_read_lock(lock->path);
}

static struct parts locked_parts(const char *directory) {
    struct old_lock lock = {.path = path_join(directory, FETCH_LOCK_FILE)};
    fail_catch(read_old_lock, &lock);
    return lock.parts;
}

struct parts destination_parts(const char *directory) {
    struct parts parts = locked_parts(directory);
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (parts.of[id].version && !destination_has(directory, id, &parts.of[id]))
            parts.of[id] = (struct part){0};
    return parts;
}

/* A run that fails removes the directory that it made, and with it the guard that another may be waiting for. */
static struct os_lock *take_turn(const char *directory) {
    const char *guard = state_path(directory, "guard");
    for (;;) {
        bool is_new = !directory_exists(directory);
        directory_make(path_parent(guard));
        struct os_lock *lock = os_lock(guard);
        if (!lock)
            fail("cannot write in %s: %s; name a directory of your own", path_native(directory), os_error());
        if (!file_exists(guard)) {
            os_unlock(lock);
            continue;
        }
        if (os_list(path_parent(guard)).count == 1)
            os_remove_at_exit(is_new && os_list(directory).count == 1 ? directory : path_parent(guard));
        return lock;
    }
}

static void move(const char *from, const char *to) {
    if (!os_rename(from, to))
        fail("cannot move %s: %s; close the programs that use it, and run `fetch` again", path_native(from),
             os_error());
}

/* The old folder goes into `work`. While the seal is empty, the folder counts as ours and as out of date. */
static void replace_folder(const char *directory, enum part_id id, const char *work, const char *seal) {
    const char *folder = folder_path(directory, id);
    file_write_text(seal_path(directory, id), "");
    if (os_stat(folder).kind != OS_MISSING)
        move(folder, path_join(work, text_concat("old-", part_kinds[id].name)));
    if (!seal) {
        os_remove(seal_path(directory, id));
        return;
    }
    move(path_join(work, part_kinds[id].name), folder);
    file_write_text(seal_path(directory, id), seal);
}

void destination_fill(const struct cache *cache, const char *directory, struct parts *parts, bool exactly) {
    struct os_lock *lock = take_turn(directory);
    destination_check(directory, parts);
    const char *work = state_path(directory, "work"), *seals[PART_COUNT] = {0};
    os_remove(work); /* a killed run's */
    os_remove_at_exit(work);
    directory_make(work);
    struct parts before = exactly ? (struct parts){0} : locked_parts(directory);
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        struct part *part = &parts->of[id];
        if (!part->version && before.of[id].version && file_exists(seal_path(directory, id)))
            *part = before.of[id];
        if (!part->version || destination_has(directory, id, part))
            continue;
        cache_payloads(cache, part->payloads);
        if (!cache->quiet)
            print("Unpacking %s %s\n", part_kinds[id].title, part->version);
        const char *staged = path_join(work, part_kinds[id].name);
        unpack_part(cache, id, part, staged, path_join(work, "scratch"));
        seals[id] = seal_of(staged, id, part, INT64_MAX);
    }
    const char *text = parts_lock_text(parts), *staged_lock = path_join(work, FETCH_LOCK_FILE);
    file_write_text(staged_lock, text);

    os_keep_at_exit(directory);
    os_keep_at_exit(path_join(directory, STATE_FOLDER));
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (seals[id] || (exactly && !parts->of[id].version && file_exists(seal_path(directory, id))))
            replace_folder(directory, id, work, seals[id]);
    file_commit(staged_lock, path_join(directory, FETCH_LOCK_FILE));
    os_remove(work);
    os_keep_at_exit(work);
    os_unlock(lock);
}

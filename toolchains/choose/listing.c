#include "toolchains/choose/listing.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/trees.h"

/* The stamp is taken first, so that a change during the hashing shows. */
static struct ledger_entry describe(struct bytes known, enum ledger_role role, const char *name, const char *path) {
    struct ledger_entry before = ledger_find(known, role, name), now = {role, name, os_stamp(path), NULL, 0};
    if (before.digest && text_equal(before.path, name) && ledger_stamps_equal(before.stamp, now.stamp))
        now.digest = before.digest;
    else if (role == LEDGER_WRITTEN && now.stamp.size > LEDGER_LARGEST_WRITTEN)
        now.digest = sha256_of(bytes_of_text(text_format("%llu", (unsigned long long)now.stamp.size)));
    else
        now.digest = sha256_of_file(path);
    return now;
}

const char *listing_add_file(struct listing *listing, enum ledger_role role, const char *path) {
    struct ledger_entry entry = {role, path, {0}, NULL, 0};
    if (role == LEDGER_TOOL) { /* tools share libraries of a hundred megabytes, under several names */
        entry.stamp = os_stamp(path);
        LIST_FOR_EACH(other, listing->entries)
            if (ledger_stamps_equal(other->stamp, entry.stamp) && os_same_file(other->path, path))
                entry.digest = other->digest;
    }
    if (!entry.digest)
        entry = describe(listing->known, role, path, path);
    if (entry.digest)
        LIST_ADD(&listing->entries, entry);
    return entry.digest;
}

struct ledger_entry listing_written(struct bytes known, const char *directory, const char *name) {
    struct ledger_entry entry = describe(known, LEDGER_WRITTEN, name, path_join(directory, name));
    if (!entry.digest)
        entry.stamp = (struct os_stamp){0};
    return entry;
}

const char *listing_add_tree(struct listing *listing, const char *name, const char *directory) {
    struct strings files = tree_files(name, directory);
    struct string_set folders = {0};
    struct buffer lines = {0};
    LIST_FOR_EACH(file, files) {
        const char *path = path_join(directory, *file), *digest = listing_add_file(listing, tree_role(name), path);
        if (!digest)
            fail("cannot read %s: %s", path_native(path), os_error());
        buffer_format(&lines, "%s %s/%s\n", digest, name, *file);
        while (path_inside(path, directory) && string_set_add(&folders, path = path_parent(path)))
            LIST_ADD(&listing->entries, (struct ledger_entry){LEDGER_FOLDER, path, os_stamp(path), NULL, 0});
    }
    return text_format("%s %zu files", sha256_of(buffer_bytes(&lines)), files.count);
}

struct strings listing_changes(struct bytes before, struct bytes now, const char *name, const char *directory) {
    struct ledger_entries old = ledger_below(before, tree_role(name), directory);
    struct ledger_entries new = ledger_below(now, tree_role(name), directory);
    struct strings changes = {0};
    LIST_FOR_EACH(entry, new) {
        struct ledger_entry then = ledger_find(before, entry->role, entry->path);
        bool is_added = !text_equal(then.path, entry->path);
        if (is_added || !text_equal(then.digest, entry->digest))
            strings_add(&changes, text_format("%s: %s", is_added ? "added" : "changed", path_native(entry->path)));
    }
    LIST_FOR_EACH(entry, old)
        if (!file_exists(entry->path))
            strings_add(&changes, text_concat("missing: ", path_native(entry->path)));
    return changes;
}

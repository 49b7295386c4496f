/* The text is a heading, and then a line for each file: "SHA-256 SIZE NAME". */
#include "toolchains/fetch/inventory.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

#define HEADING "files of "

static const char *hash_of_part(enum part_id id, const struct part *part) {
    return sha256_of(bytes_of_text(part_text(id, part)));
}

/* NULL for what is neither a link nor a file that can be read. */
static const char *hash_of_file(const char *path) {
    const char *target = os_read_link(path);
    if (target)
        return sha256_of(bytes_of_text(text_concat("a link to ", target)));
    return file_exists(path) ? sha256_of_file(path) : NULL;
}

bool files_are_equal(const char *first, const char *second) {
    const char *hash = hash_of_file(first);
    return hash && text_equal(hash, hash_of_file(second));
}

static const char *sized(uint64_t size, const char *name) {
    return text_format("%llu %s", (unsigned long long)size, name);
}

static void add_lines(struct buffer *text, const char *folder, const char *relative) {
    struct strings entries = directory_list(path_join(folder, relative));
    LIST_FOR_EACH(entry, entries) {
        const char *name = path_join(relative, *entry), *path = path_join(folder, name), *hash = hash_of_file(path);
        if (hash)
            buffer_format(text, "%s %s\n", hash, sized(os_is_link(path) ? 0 : os_stat(path).size, name));
        else if (directory_exists(path))
            add_lines(text, folder, name);
        else
            fail("cannot read %s: %s; check that no virus scanner has taken it", path_native(path), os_error());
    }
}

const char *inventory_text(const char *folder, enum part_id id, const struct part *part) {
    struct buffer text = {0};
    buffer_format(&text, HEADING "%s\n", hash_of_part(id, part));
    add_lines(&text, folder, "");
    return buffer_text(&text);
}

struct inventory inventory_parse(const char *text) {
    struct strings lines = text_split(text, "\n");
    struct inventory inventory = {.part = lines.count ? text_after(lines.items[0], HEADING) : NULL, .taken = INT64_MIN};
    for (size_t i = 1; inventory.part && i < lines.count; i++) {
        const char *line = lines.items[i], *size = strchr(line, ' '), *name = size ? strchr(size + 1, ' ') : NULL;
        if (!name++)
            continue;
        strings_add(&inventory.names, name);
        string_set_add(&inventory.files, name);
        string_set_add(&inventory.sizes, size + 1);
        string_set_add(&inventory.hashes, line);
        for (const char *folder = path_parent(name); string_set_add(&inventory.folders, folder);)
            folder = path_parent(folder);
    }
    return inventory;
}

struct inventory inventory_read(const char *path) {
    const char *text = file_try_text(path, (size_t)64 * MEBIBYTE);
    return inventory_parse(text ? text : "");
}

bool inventory_is_intact(const struct inventory *inventory, const char *folder, const char *name) {
    const char *path = path_join(folder, name);
    struct os_status status = os_is_link(path) ? (struct os_status){0} : os_stat(path);
    const char *entry = sized(status.size, name);
    if (!string_set_has(&inventory->sizes, entry))
        return false;
    if (status.kind == OS_FILE && status.modified < inventory->taken)
        return true;
    const char *hash = hash_of_file(path);
    return hash && string_set_has(&inventory->hashes, text_format("%s %s", hash, entry));
}

/* vcwrap 0.2 kept a seal instead: one hash of the part, and of its files' names and sizes. */
static bool seal_holds(const char *path, const char *folder, const char *seal) {
    int64_t sealed = os_stat(path).modified;
    struct strings files = directory_files(folder);
    LIST_FOR_EACH(file, files) {
        struct os_status status = os_stat(path_join(folder, *file));
        if (status.modified > sealed)
            return false;
        seal = sha256_of(bytes_of_text(text_format("%s %s", seal, sized(status.size, *file))));
    }
    return file_holds(path, bytes_of_text(seal));
}

bool inventory_vouches(const char *path, const char *folder, enum part_id id, const struct part *part) {
    struct inventory inventory = inventory_read(path);
    if (!inventory.part)
        return file_exists(path) && seal_holds(path, folder, hash_of_part(id, part));
    inventory.taken = os_stat(path).modified;
    bool is_whole = text_equal(inventory.part, hash_of_part(id, part));
    LIST_FOR_EACH(name, inventory.names)
        is_whole = is_whole && inventory_is_intact(&inventory, folder, *name);
    return is_whole;
}

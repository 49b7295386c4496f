#include "toolchains/fetch/unpack.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "support/formats/tar.h"
#include "toolchains/fetch/installers.h"
#include "toolchains/fetch/tree.h"

#include <stdlib.h>
#include <string.h>

static bool is_kind(const struct payload *payload, const char *suffix) {
    return text_ends_any_case(payload->name, suffix);
}

static bool has_installers(const struct part *part) {
    LIST_FOR_EACH(payload, part->payloads)
        if (is_kind(payload, ".msi"))
            return true;
    return false;
}

void unpack_check_programs(const struct part *part) {
    if (has_installers(part))
        installers_program();
}

/* A VSIX has its names as in an address, but for +, which stands for itself. */
static const char *percent_decoded(const char *name) {
    struct buffer plain = {0};
    for (; *name; name++) {
        bool coded = *name == '%' && strspn(name + 1, "0123456789abcdefABCDEF") >= 2 && !text_after(name, "%00");
        buffer_add_char(&plain, (char)(coded ? strtol(text_copy(name + 1, 2), NULL, 16) : *name));
        name += coded ? 2 : 0;
    }
    return buffer_text(&plain);
}

static const char *with_contents(const char *name, const struct zip_entry *entry) {
    return text_format("%08x %llx %s", (unsigned)entry->crc, (unsigned long long)entry->size, name);
}

/* Among payloads the first file of a name wins. Within one, a second file that differs would be lost. */
static const char *place_entry(struct tree *tree, struct string_set *placed, const struct zip_entry *entry) {
    const char *name = is_kind(tree->payload, ".vsix") ? percent_decoded(entry->name) : entry->name;
    const char *place = tree_place(tree, name);
    const char *key = text_equal(tree->part->system, SYSTEM_WINDOWS) ? text_lower(name) : name;
    const char *fault = NULL;
    if (place && zip_is_link(entry))
        fault = "is a symbolic link, which vcwrap does not unpack from a zip";
    if (string_set_has(placed, key) && !string_set_has(placed, with_contents(key, entry)))
        fault = "has the name of another file, apart from letter case at most";
    if (fault)
        fail("%s in %s %s, so nothing was installed; check the lock, and the mirror if any", name, tree->payload->name,
             fault);
    if (place) {
        string_set_add(placed, key);
        string_set_add(placed, with_contents(key, entry));
    }
    return place;
}

static void unpack_zip(struct tree *tree, const char *path) {
    struct zip_archive archive = zip_open(path);
    struct extraction extraction = extraction_start(tree->root);
    extraction.archive = archive.name = tree->payload->name;
    struct string_set placed = {0};
    LIST_FOR_EACH(entry, archive) {
        const char *place = zip_is_directory(entry) ? NULL : place_entry(tree, &placed, entry);
        if (!place)
            continue;
        extraction_open(&extraction, place, text_ends_any_case(place, ".exe") ? 0777 : 0666);
        zip_stream(&archive, entry, extraction_write, &extraction);
        extraction_close(&extraction);
    }
    extraction_finish(&extraction);
    os_handle_close(archive.file);
}

static void refuse_link_out(const struct tree *tree, const char *name, bool leads_out) {
    if (leads_out)
        fail("%s in %s is a link that leads out of the archive, so nothing was installed; check the lock, and the "
             "mirror if any",
             name, tree->payload->name);
}

/* A link must stay in the archive's top folder, also through other links. */
static bool leads_out(const char *root, const char *name) {
    const char *real = os_real_path(path_join(root, name));
    return real && !path_inside(real, path_join(root, text_copy(name, strcspn(name, "/"))));
}

/* Follows no link. */
static void collect(const struct tree *tree, const char *root, const char *relative, struct strings *files) {
    struct strings names = directory_list(path_join(root, relative));
    LIST_FOR_EACH(each, names) {
        const char *name = path_join(relative, *each), *path = path_join(root, name);
        bool is_link = os_is_link(path);
        refuse_link_out(tree, name, is_link && leads_out(root, name));
        if (!is_link && directory_exists(path))
            collect(tree, root, name, files);
        else if (is_link || file_exists(path))
            strings_add(files, name);
    }
}

/* A file from Windows' TEMP may be on another drive, and would stay private to this user if it were moved. */
static bool transfer(const char *from, const char *to, bool is_temporary) {
    if (!is_temporary)
        return os_rename(from, to);
    struct bytes contents = os_map(from);
    bool is_written = contents.data && os_write_file(to, contents, false);
    os_unmap(contents);
    return is_written;
}

static void move_files(struct tree *tree, const char *from) {
    struct strings files = {0};
    collect(tree, os_real_path(from), "", &files);
    LIST_FOR_EACH(name, files) {
        const char *place = tree_place(tree, *name);
        if (place && !transfer(path_join(from, *name), path_join(tree->root, place),
                               OS_IS_WINDOWS && is_kind(tree->payload, ".msi")))
            fail("cannot unpack %s (%s), so nothing was installed; check that the disk has room", tree->payload->name,
                 os_error());
    }
    file_remove(from);
}

static bool is_wanted(struct strings patterns, const char *name) {
    LIST_FOR_EACH(pattern, patterns)
        if (text_matches(name, *pattern))
            return true;
    return !patterns.count;
}

/* Links come last, and may become copies, so the files get their places only once all are there. */
static void unpack_tar(struct tree *tree, const char *path, const char *out) {
    struct tar *tar = tar_open(path, tree->payload->name);
    struct extraction extraction = extraction_start(out);
    extraction.archive = tree->payload->name;
    struct strings patterns = tree_wanted(tree);
    for (struct tar_entry entry; tar_next(tar, &entry);) {
        tree_check_name(tree, entry.name);
        const char *name = path_normalize(entry.name), *below_top = strchr(name, '/');
        if (!is_wanted(patterns, below_top ? below_top + 1 : name))
            continue;
        if (entry.kind == TAR_FILE) {
            extraction_open(&extraction, name, entry.mode);
            tar_stream(tar, extraction_write, &extraction);
            extraction_close(&extraction);
        } else if (entry.kind == TAR_HARD_LINK) {
            tree_check_name(tree, entry.target);
            extraction_add_copy(&extraction, name, entry.target);
        } else if (entry.kind == TAR_SYMBOLIC_LINK) {
            refuse_link_out(tree, name, !below_top || extraction_link_danger(below_top + 1, entry.target));
            extraction_add_link(&extraction, name, entry.target);
        }
    }
    tar_close(tar);
    extraction_finish(&extraction);
    move_files(tree, out);
}

void unpack_part(const struct cache *cache, enum part_id id, const struct part *part, const char *root,
                 const char *scratch) {
    struct tree tree = {.id = id, .part = part, .root = root};
    const char *work = has_installers(part) ? installers_gather(cache, part, scratch) : scratch;
    directory_make(root);
    LIST_FOR_EACH(payload, part->payloads) {
        tree.payload = payload;
        if (is_kind(payload, ".vsix") || is_kind(payload, ".zip")) {
            unpack_zip(&tree, cache_path(cache, payload->sha256));
        } else if (is_kind(payload, ".tar.xz")) {
            unpack_tar(&tree, cache_path(cache, payload->sha256), path_join(work, "out"));
        } else if (is_kind(payload, ".msi")) {
            move_files(&tree, installers_extract(cache, &tree, work));
        } else if (!is_kind(payload, ".cab")) {
            fail("%s is of a kind that this vcwrap cannot unpack; choose another version", payload->name);
        }
    }
    file_remove(work);
    tree_finish(&tree);
}

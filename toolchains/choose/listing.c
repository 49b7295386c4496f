#include "toolchains/choose/listing.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/toolchain.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_SIZE = 64, LISTING_LIMIT = 256 * MEBIBYTE, LARGEST_OWN_FILE = 16 * MEBIBYTE };

struct hashes hashes_read(const char *directory) {
    const char *text = file_try_text(path_join(directory, HASHES_FILE), LISTING_LIMIT);
    return (struct hashes){.known = text_split(text ? text : "", "\n")};
}

void hashes_write(struct hashes *hashes, const char *directory) {
    strings_sort(&hashes->used);
    file_write_text(path_join(directory, HASHES_FILE), strings_join(hashes->used, "\n"));
}

static int compare_start(const void *start, const void *line) {
    return strncmp(start, *(const char *const *)line, strlen(start));
}

const char *hashes_of(struct hashes *hashes, const char *path) {
    const char *stamp = toolchain_stamp(path), *start = text_format("%s %s\t", stamp ? stamp : "none", path);
    const char *const *line = NULL;
    if (hashes->known.count)
        line = (const char *const *)bsearch(start, (const void *)hashes->known.items, hashes->known.count, sizeof *line,
                                            compare_start);
    bool is_known = line && strlen(*line) == strlen(start) + DIGEST_SIZE;
    const char *digest = is_known ? *line + strlen(start) : sha256_of_file(path);
    if (digest && !strchr(path, '\n'))
        strings_add(&hashes->used, text_concat(start, digest));
    return digest;
}

static void add_line(struct buffer *listing, const char *digest, const char *name, const char *directory,
                     const char *file) {
    if (!digest)
        fail("cannot read %s: %s", path_native(path_join(directory, file)), os_error());
    buffer_format(listing, "%s %s/%s\n", digest, name, file);
}

/* A linker reads only the folder itself, where GCC also keeps its compilers. */
static struct strings library_files(const char *directory) {
    struct strings names = directory_list(directory), libraries = {0};
    LIST_FOR_EACH(name, names)
        if ((text_among(text_lower(path_suffix(*name)), ".a .o .lib .obj .dll") || strstr(*name, ".so")) &&
            file_exists(path_join(directory, *name)))
            strings_add(&libraries, *name);
    return libraries;
}

const char *listing_of_tree(struct hashes *hashes, const char *name, const char *directory) {
    struct strings files = text_after(name, "library.") ? library_files(directory) : directory_files(directory);
    struct buffer listing = {0};
    LIST_FOR_EACH(file, files)
        add_line(&listing, hashes_of(hashes, path_join(directory, *file)), name, directory, *file);
    return buffer_text(&listing);
}

/* CUDA's view leads to gigabytes of the toolkit's libraries. Their size stands for their contents. */
static const char *own_hash(struct hashes *hashes, const char *path) {
    unsigned long long size = os_stat(path).size;
    return size > LARGEST_OWN_FILE ? sha256_of(bytes_of_text(text_format("%llu", size))) : hashes_of(hashes, path);
}

const char *listing_of_own_files(struct hashes *hashes, const char *directory, struct strings paths) {
    struct buffer listing = {0};
    LIST_FOR_EACH(path, paths) {
        const char *whole = path_join(directory, *path);
        if (file_exists(whole))
            add_line(&listing, own_hash(hashes, whole), MANIFEST_OWN_FILES, directory, *path);
        struct strings files = directory_exists(whole) ? directory_files(whole) : (struct strings){0};
        LIST_FOR_EACH(file, files)
            add_line(&listing, own_hash(hashes, path_join(whole, *file)), MANIFEST_OWN_FILES, directory,
                     path_join(*path, *file));
    }
    return buffer_text(&listing);
}

const char *listing_summary(const char *listing) {
    return text_format("%s %zu files", sha256_of(bytes_of_text(listing)), text_lines(listing).count);
}

/* The files of one tree in a listing. */
struct tree {
    struct strings lines, paths;
    struct string_set line_set, path_set;
};

static struct tree read_tree(const char *listing, const char *name) {
    struct tree tree = {0};
    struct strings lines = text_lines(listing);
    LIST_FOR_EACH(line, lines) {
        const char *rest = strlen(*line) > DIGEST_SIZE ? text_after(*line + DIGEST_SIZE + 1, name) : NULL;
        if (!rest || *rest != '/' || !string_set_add(&tree.path_set, rest + 1))
            continue;
        strings_add(&tree.paths, rest + 1);
        strings_add(&tree.lines, *line);
        string_set_add(&tree.line_set, *line);
    }
    return tree;
}

struct strings listing_changes(const char *before, const char *now, const char *name, const char *directory) {
    struct tree old = read_tree(before, name), new = read_tree(now, name);
    struct strings changes = {0};
    for (size_t i = 0; i < new.lines.count; i++) {
        const char *path = new.paths.items[i];
        if (!string_set_has(&old.line_set, new.lines.items[i]))
            strings_add(&changes, text_format("%s: %s", string_set_has(&old.path_set, path) ? "changed" : "added",
                                              path_native(path_join(directory, path))));
    }
    LIST_FOR_EACH(path, old.paths)
        if (!string_set_has(&new.path_set, *path))
            strings_add(&changes, text_format("missing: %s", path_native(path_join(directory, *path))));
    return changes;
}

const char *listing_read_manifest(const char *directory) {
    return file_try_text(path_join(directory, MANIFEST_FILE), LISTING_LIMIT);
}

#include "toolchains/fetch/unpack.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "support/formats/tar.h"
#include "toolchains/fetch/curl.h"
#include "toolchains/fetch/tree.h"

#include <stdlib.h>
#include <string.h>

enum { UNPACK_MILLISECONDS = 2 * 60 * 60 * 1000 };

static bool is_kind(const struct payload *payload, const char *suffix) {
    return text_ends_any_case(payload->name, suffix);
}

static const char *msi_program(void) {
    return OS_IS_WINDOWS ? system_program("msiexec", "restore it") : system_program("msiextract", "install msitools");
}

void unpack_check_programs(const struct part *part) {
    LIST_FOR_EACH(payload, part->payloads)
        if (is_kind(payload, ".msi"))
            msi_program();
}

static _Noreturn void fail_unpacking(const struct tree *tree, const char *cause) {
    fail("cannot unpack %s (%s), so nothing was installed; check that the disk has room", tree->payload->name, cause);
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

static void move_files(struct tree *tree, const char *from) {
    struct strings files = {0};
    collect(tree, os_real_path(from), "", &files);
    LIST_FOR_EACH(name, files) {
        const char *place = tree_place(tree, *name);
        if (place && !os_rename(path_join(from, *name), path_join(tree->root, place)))
            fail_unpacking(tree, os_error());
    }
    os_remove(from);
}

static struct capture run_in(const char *directory, struct strings argv, struct strings environment) {
    directory_make(directory);
    return capture_command((struct os_command){
        .argv = argv, .environment = environment, .directory = directory, .timeout = UNPACK_MILLISECONDS});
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
    struct strings patterns = tree_wanted(tree->id);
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

/* msiexec takes quotes only after the =, where no list of arguments puts them. So cmd gets the line in a variable. */
static void run_msiexec(const struct tree *tree, const char *msi, const char *out) {
    const char *line = text_format("VCWRAP_LINE=\"%s\" /a \"%s\" /qn TARGETDIR=\"%s\"", path_native(msi_program()),
                                   path_native(msi), path_native(out));
    struct strings argv =
        STRINGS(path_native(system_program("cmd", "restore it")), "/d", "/v:off", "/c", "%VCWRAP_LINE%");
    struct capture msiexec = run_in(out, argv, STRINGS(line));
    if (!msiexec.succeeded)
        fail_unpacking(tree, text_format("msiexec ended with status %d", msiexec.result.status));
}

/* msiextract writes wherever the names lead, and some versions end with 0 after an error. */
static void run_msiextract(const struct tree *tree, const char *msi, const char *out) {
    struct strings quiet = STRINGS("LC_ALL=C.UTF-8");
    struct strings names = text_split(run_in(out, STRINGS(msi_program(), "--list", msi), quiet).out, "\n");
    LIST_FOR_EACH(name, names)
        tree_check_name(tree, *name);
    struct capture result = run_in(out, STRINGS(msi_program(), msi), quiet);
    const char *complaint = *result.err ? text_trim(result.err) : NULL;
    if (!result.succeeded)
        fail_unpacking(tree, complaint ? complaint : text_format("msiextract ended with %d", result.result.status));
    LIST_FOR_EACH(name, names)
        if (!file_exists(path_join(out, *name)))
            fail_unpacking(tree, complaint ? complaint : text_concat("msiextract left out ", *name));
}

/* An MSI looks for its cabinets beside itself, by their names. */
static void gather_installers(const struct cache *cache, const struct part *part, const char *folder) {
    directory_make(folder);
    LIST_FOR_EACH(payload, part->payloads) {
        const char *from = cache_path(cache, payload->sha256), *to = path_join(folder, payload->name);
        if ((is_kind(payload, ".msi") || is_kind(payload, ".cab")) && !os_symbolic_link(from, to))
            file_link_or_copy(from, to);
    }
}

void unpack_part(const struct cache *cache, enum part_id id, const struct part *part, const char *root,
                 const char *scratch) {
    struct tree tree = {.id = id, .part = part, .root = root};
    const char *installers = path_join(scratch, "in"), *out = path_join(scratch, "out");
    directory_make(root);
    gather_installers(cache, part, installers);
    LIST_FOR_EACH(payload, part->payloads) {
        tree.payload = payload;
        if (is_kind(payload, ".vsix") || is_kind(payload, ".zip")) {
            unpack_zip(&tree, cache_path(cache, payload->sha256));
        } else if (is_kind(payload, ".tar.xz")) {
            unpack_tar(&tree, cache_path(cache, payload->sha256), out);
        } else if (is_kind(payload, ".msi")) {
            (OS_IS_WINDOWS ? run_msiexec : run_msiextract)(&tree, path_join(installers, payload->name), out);
            move_files(&tree, out);
        } else if (!is_kind(payload, ".cab")) {
            fail("%s is of a kind that this vcwrap cannot unpack; choose another version", payload->name);
        }
    }
    os_remove(scratch);
    tree_finish(&tree);
}

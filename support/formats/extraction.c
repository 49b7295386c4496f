#include "support/formats/extraction.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <stdlib.h>
#include <string.h>

static bool is_device_name(const char *part, size_t size) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"};
    enum { FIRST_NUMBERED = 6 };
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        const char *rest = text_after_any_case(part, devices[i]);
        bool numbered = i >= FIRST_NUMBERED;
        if (!rest || (numbered && (*rest < '1' || *rest > '9')))
            continue;
        rest += numbered;
        rest += strspn(rest, " ");
        if (rest == part + size || *rest == '.')
            return true;
    }
    return false;
}

const char *extraction_name_danger(const char *name, bool on_windows) {
    if (on_windows && strchr(name, ':'))
        return "names a drive or a stream";
    if (on_windows && strpbrk(name, "*?\"<>|"))
        return "has a character that Windows forbids in a name";
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\");
        /* Windows drops the dots and spaces that end a name. */
        if (size >= 2 && text_after(part, "..") && (size == 2 || (on_windows && strspn(part, ". ") == size)))
            return "leads out of the directory";
        if (on_windows && is_device_name(part, size))
            return "names a device";
        part += size;
    }
    return NULL;
}

const char *extraction_link_danger(const char *name, const char *target) {
    if (!*target || strchr("/\\", *target))
        return "is a link that leads out of the directory";
    const char *danger = extraction_name_danger(path_normalize(text_format("./%s/../%s", name, target)), OS_IS_WINDOWS);
    return danger ? text_concat("is a link that ", danger) : NULL;
}

static _Noreturn void fail_clash(const char *archive, const char *name, const char *other) {
    fail("%s and %s in %s differ, but would be one file here; extract them one at a time, to different directories",
         other, name, archive);
}

struct claim {
    const char *key;
    const struct zip_entry *entry;
};

static int by_key(const void *a, const void *b) {
    const struct claim *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : (first->entry > second->entry) - (first->entry < second->entry);
}

static const char *danger_of(const struct zip_archive *archive, const struct zip_entry *entry, const char *name) {
    const char *danger = extraction_name_danger(name, OS_IS_WINDOWS);
    if (!danger && zip_is_link(entry))
        return extraction_link_danger(name, zip_link_target(archive, entry));
    if (!danger && entry->size && (zip_is_directory(entry) || text_equal(path_name(name), ".") || !*path_name(name)))
        return "has contents, but names a directory";
    return danger;
}

void extraction_check_zip(const struct zip_archive *archive, const char *const *names) {
    struct claim *claims = arena_allocate(archive->count * sizeof *claims);
    size_t count = 0;
    for (size_t i = 0; i < archive->count; i++) {
        const struct zip_entry *entry = &archive->items[i];
        const char *danger = names[i] ? danger_of(archive, entry, names[i]) : NULL;
        if (danger)
            fail("%s in %s %s, so nothing was extracted; name the entries that you want", names[i], archive->name,
                 danger);
        if (!names[i] || zip_is_directory(entry))
            continue;
        const char *key = path_normalize(names[i] + strspn(names[i], "/"));
        claims[count++] = (struct claim){OS_IS_WINDOWS ? text_lower(key) : key, entry};
    }
    qsort(claims, count, sizeof *claims, by_key);
    for (size_t i = 1; i < count; i++) {
        const struct zip_entry *entry = claims[i].entry, *other = claims[i - 1].entry;
        if (text_equal(claims[i].key, claims[i - 1].key) && (entry->crc != other->crc || entry->size != other->size))
            fail_clash(archive->name, entry->name, other->name);
    }
}

struct extraction extraction_start(const char *directory) {
    directory_make(directory);
    struct extraction extraction = {.archive = "the archive", .root = os_real_path(directory)};
    if (!extraction.root)
        fail("cannot enter %s: %s", path_native(directory), os_error());
    return extraction;
}

static void refuse(const struct extraction *extraction, const char *name, const char *danger) {
    if (danger)
        fail("%s in %s %s; check that it is the right archive", name, extraction->archive, danger);
}

/* `path` with its links resolved. A link that was there before may lead anywhere. */
static const char *resolve(const struct extraction *extraction, const char *path) {
    const char *real = os_real_path(path);
    if (!real || (!text_equal(real, extraction->root) && !path_inside(real, extraction->root)))
        fail("%s is a link that leads out of %s; remove it, or extract elsewhere", path_native(path),
             path_native(extraction->root));
    return real;
}

/* Makes the first `size` bytes of `name` a folder. */
static void enter_folder(struct extraction *extraction, const char *name, size_t size) {
    refuse(extraction, name, extraction_name_danger(name, OS_IS_WINDOWS));
    extraction->name = name;
    if (extraction->folder && strlen(extraction->folder) == size && memcmp(extraction->folder, name, size) == 0)
        return;
    extraction->folder = text_copy(name, size);
    const char *path = extraction->root;
    struct strings parts = text_split(extraction->folder, OS_IS_WINDOWS ? "/\\" : "/");
    LIST_FOR_EACH(part, parts) {
        path = text_equal(*part, ".") ? path : path_join(path, *part);
        path = os_is_link(path) ? resolve(extraction, path) : path;
        directory_make(path);
    }
    if (extraction->staged)
        os_keep_at_exit(extraction->staged);
    extraction->folder_path = path;
    extraction->staged = file_stage(path_join(path, ".vcwrap"));
}

static void enter_parent(struct extraction *extraction, const char *name) {
    enter_folder(extraction, name, (size_t)(path_name(name) - name));
}

static const char *current_path(const struct extraction *extraction) {
    return path_join(extraction->folder_path, path_name(extraction->name));
}

static void check(const struct extraction *extraction, bool written) {
    const char *cause = written ? NULL : os_error();
    if (cause)
        fail("cannot write %s: %s", path_native(current_path(extraction)), cause);
}

static bool are_alike(const char *a, const char *b) {
    if (os_is_link(a) || os_is_link(b))
        return text_equal(os_read_link(a), os_read_link(b));
    struct bytes first = os_map(a), second = os_map(b);
    bool alike = bytes_equal(first, second);
    os_unmap(first);
    os_unmap(second);
    return alike;
}

static const char *number_text(uint64_t number) {
    return text_format("%llx", (unsigned long long)number);
}

/* A file arrives by a rename, which replaces a link of its name instead of writing through it. */
static void commit(struct extraction *extraction) {
    const char *path = current_path(extraction);
    uint64_t old = os_file_number(path);
    if (old && string_set_has(&extraction->made, number_text(old)) && !are_alike(path, extraction->staged))
        fail_clash(extraction->archive, extraction->name, os_name_on_disk(path) ? os_name_on_disk(path) : "a link");
    check(extraction, os_rename(extraction->staged, path));
    string_set_add(&extraction->made, number_text(os_file_number(path)));
}

void extraction_open(struct extraction *extraction, const char *name, unsigned mode) {
    enter_parent(extraction, name);
    check(extraction, os_handle_create(&extraction->file, extraction->staged, mode & 0777));
    extraction->written = 0;
}

void extraction_write(void *extraction, struct bytes piece) {
    struct extraction *self = extraction;
    check(self, os_handle_write(self->file, self->written, piece.data, piece.size));
    self->written += piece.size;
    if (self->on_bytes)
        self->on_bytes(self->context, piece.size);
}

void extraction_close(struct extraction *extraction) {
    check(extraction, os_handle_keep(extraction->file, extraction->staged));
    commit(extraction);
}

static void add_directory(struct extraction *extraction, const char *name) {
    enter_folder(extraction, name, strlen(name));
}

static void copy_file(struct extraction *extraction, const char *name, const char *source) {
    struct bytes contents = os_map(source);
    if (!contents.data)
        fail("cannot read %s: %s", path_native(source), os_error());
    extraction_open(extraction, name, os_stat(source).mode);
    check(extraction, os_handle_write(extraction->file, 0, contents.data, contents.size));
    os_unmap(contents);
    extraction_close(extraction);
}

void extraction_add_copy(struct extraction *extraction, const char *name, const char *earlier) {
    refuse(extraction, earlier, extraction_name_danger(earlier, OS_IS_WINDOWS));
    const char *source = path_join(extraction->root, earlier + strspn(earlier, "/\\"));
    if (!file_exists(source))
        refuse(extraction, name, text_format("is a hard link to %s, which was not extracted", earlier));
    copy_file(extraction, name, resolve(extraction, source));
}

void extraction_add_link(struct extraction *extraction, const char *name, const char *target) {
    refuse(extraction, name, extraction_link_danger(name, target));
    enter_parent(extraction, name);
    LIST_ADD(extraction, (struct extraction_link){text_concat(name, ""), path_normalize(target)});
}

void extraction_add_zip_entry(struct extraction *extraction, const struct zip_archive *archive,
                              const struct zip_entry *entry, const char *name) {
    extraction->archive = archive->name;
    if (zip_is_directory(entry) || !*path_name(name)) {
        add_directory(extraction, name);
    } else if (zip_is_link(entry)) {
        extraction_add_link(extraction, name, zip_link_target(archive, entry));
    } else {
        extraction_open(extraction, name, zip_mode(entry));
        zip_stream(archive, entry, extraction_write, extraction);
        extraction_close(extraction);
    }
}

/* Returns false if the link has to be a copy, and its target is not there yet. */
static bool make_link(struct extraction *extraction, const struct extraction_link *link) {
    enter_parent(extraction, link->name);
    /* The target has ".." only at its start, so the real folder decides how far up that leads. */
    const char *target = path_normalize(path_join(extraction->folder_path, link->target));
    if (!text_equal(target, extraction->root) && !path_inside(target, extraction->root))
        refuse(extraction, link->name, "is a link that leads out of the directory");
    os_remove(extraction->staged);
    if (os_symbolic_link(link->target, extraction->staged)) {
        commit(extraction);
    } else if (file_exists(target)) {
        copy_file(extraction, link->name, resolve(extraction, target));
    } else if (directory_exists(target)) {
        LIST_FOR_EACH(other, *extraction) /* a link inside the target comes first */
            if (other->name && path_inside(path_normalize(text_format("%s/%s", extraction->root, other->name)), target))
                return false;
        struct strings files = directory_files(resolve(extraction, target));
        add_directory(extraction, link->name);
        LIST_FOR_EACH(file, files)
            copy_file(extraction, path_join(link->name, *file), path_join(target, *file));
    } else {
        return false;
    }
    return true;
}

void extraction_finish(struct extraction *extraction) {
    for (bool progress = true; progress;) {
        progress = false;
        LIST_FOR_EACH(link, *extraction)
            if (link->name && make_link(extraction, link)) {
                link->name = NULL;
                progress = true;
            }
    }
    LIST_FOR_EACH(link, *extraction)
        if (link->name)
            fail("%s in %s is a link to %s, which cannot be copied in its place; extract it where links are allowed",
                 link->name, extraction->archive, link->target);
}

#include "support/base/file.h"

#include "support/base/encoding.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

bool file_exists(const char *path) {
    return path && os_stat(path).kind == OS_FILE;
}

bool directory_exists(const char *path) {
    return path && os_stat(path).kind == OS_DIRECTORY;
}

bool file_name_is_taken(const char *path) {
    return os_is_link(path) || os_stat(path).kind != OS_MISSING;
}

bool directory_is_real(const char *path) {
    return !os_is_link(path) && directory_exists(path);
}

bool file_is_among(const char *path, struct strings others) {
    LIST_FOR_EACH(other, others)
        if (os_same_file(path, *other))
            return true;
    return false;
}

struct bytes file_map(const char *path) {
    struct bytes contents = os_map(path);
    if (!contents.data)
        fail("cannot read %s: %s", path_native(path), os_error());
    return contents;
}

struct bytes file_read(const char *path, const char *what, size_t limit) {
    bool too_long = os_stat(path).size > limit; /* known at once, unless it is a pipe */
    struct bytes contents = os_read_file(path, too_long ? 0 : limit + 1);
    if (!contents.data)
        fail("cannot read %s %s: %s", what, path_native(path), os_error());
    if (too_long || contents.size > limit)
        fail("%s %s is over the limit of %zu KiB; check that it is the right file", what, path_native(path),
             limit / KIBIBYTE);
    return contents;
}

const char *file_read_text(const char *path, const char *what, size_t limit) {
    struct bytes file = file_read(path, what, limit);
    bool is_plain = (unsigned char)*file.data < 0x80 && strlen(file.data) == file.size; /* and needs no copy */
    const char *text = is_plain ? file.data : encoding_decode(file);
    if (!text)
        fail("%s %s is not text (it holds a NUL byte); save it as UTF-8", what, path_native(path));
    return text;
}

const char *file_try_text(const char *path, size_t limit) {
    struct bytes contents = path ? os_read_file(path, limit + 1) : (struct bytes){0};
    return contents.data && contents.size <= limit ? encoding_decode(contents) : NULL;
}

const char *file_stage(const char *path) {
    const char *staged = text_format("%s.%lu.tmp", path, os_process_id());
    directory_make(path_parent(path));
    os_remove_at_exit(staged);
    return staged;
}

void file_commit(const char *staged, const char *path) {
    if (!os_rename(staged, path))
        fail("cannot replace %s: %s", path_native(path), os_error());
    os_keep_at_exit(staged);
}

bool file_holds(const char *path, struct bytes contents) {
    struct os_status status = os_stat(path);
    if (status.kind != OS_FILE || status.size != contents.size)
        return false;
    struct bytes old = os_map(path);
    bool same = contents.size ? bytes_equal(old, contents) : old.data && !old.size;
    os_unmap(old);
    return same;
}

bool file_equals(const char *path, const char *other) {
    struct bytes contents = os_map(other);
    bool same = contents.data && (os_same_file(path, other) || file_holds(path, contents));
    os_unmap(contents);
    return same;
}

bool file_starts_alike(const char *a, const char *b, size_t size) {
    return file_exists(b) && os_stat(a).size == os_stat(b).size &&
           bytes_equal(os_read_file(a, size), os_read_file(b, size));
}

bool file_contains(const char *path, const char *text) {
    struct bytes contents = path ? os_map(path) : (struct bytes){0};
    bool found = bytes_contain(contents, text);
    os_unmap(contents);
    return found;
}

static void replace(const char *path, struct bytes contents, bool executable) {
    if (file_holds(path, contents) && (!executable || os_stat(path).executable))
        return;
    const char *staged = file_stage(path);
    /* A file that is closed to others may hold a secret, so its successor is closed before it has any contents. */
    struct os_status old = os_stat(path);
    bool is_private = old.kind == OS_FILE && !(old.mode & 0004) && !executable;
    if ((is_private && !(os_write_file(staged, bytes_of_text(""), false) && os_set_mode(staged, old.mode | 0200))) ||
        !os_write_file(staged, contents, executable))
        fail("cannot write %s: %s", path_native(path), os_error());
    file_commit(staged, path);
}

void file_write(const char *path, struct bytes contents) {
    replace(path, contents, false);
}

void file_write_text(const char *path, const char *text) {
    file_write(path, bytes_of_text(text));
}

static void copy(const char *from, const char *to, bool executable) {
    struct bytes contents = file_map(from);
    replace(to, contents, executable);
    os_unmap(contents);
}

void file_copy_program(const char *from, const char *to) {
    copy(from, to, true);
}

void file_link_or_copy(const char *from, const char *to) {
    if (os_same_file(from, to))
        return;
    const char *staged = file_stage(to), *real = os_real_path(from);
    os_remove(staged);
    if (real && os_hard_link(real, staged)) {
        file_commit(staged, to);
        return;
    }
    os_keep_at_exit(staged);
    copy(from, to, os_stat(from).executable);
}

void file_remove(const char *path) {
    if (!os_remove(path))
        fail("cannot remove %s: %s", path_native(path), os_error());
}

void directory_make(const char *path) {
    if (directory_exists(path))
        return;
    const char *parent = path_parent(path);
    if (!text_equal(parent, path))
        directory_make(parent);
    if (os_make_directory(path, false))
        return;
    const char *cause = os_error();
    if (!directory_exists(path)) /* another process may have won the race */
        fail("cannot make the directory %s: %s", path_native(path), cause);
}

const char *directory_temporary(void) {
    const char *root = path_absolute(os_temporary_root());
    for (;;) {
        /* Sandboxes repeat process ids, and a name that was removed must not come back while its maker lives. */
        const char *path = text_format("%s/vcwrap-%012llx", root, (unsigned long long)os_random() >> 16);
        if (os_make_directory(path, true)) {
            os_remove_at_exit(path);
            return path;
        }
        if (!os_error_is_existing())
            fail("cannot make a temporary directory in %s: %s; point %s at a writable directory", path_native(root),
                 os_error(), OS_IS_WINDOWS ? "TMP and TEMP" : "TMPDIR");
    }
}

struct strings directory_list(const char *path) {
    struct strings names;
    if (!os_try_list(path, &names) && !os_error_is_missing())
        fail("cannot list %s: %s; get permission to read it", path_native(path), os_error());
    return names;
}

struct ancestor {
    const char *path;
    const struct ancestor *parent;
};

static void collect_files(const struct ancestor *directory, const char *relative, struct strings *files) {
    for (const struct ancestor *above = directory->parent; above; above = above->parent)
        if (os_same_file(above->path, directory->path))
            return;
    struct strings names = directory_list(directory->path);
    LIST_FOR_EACH(name, names) {
        const char *path = path_join(directory->path, *name);
        enum os_kind kind = os_stat(path).kind;
        if (kind == OS_MISSING && !os_error_is_missing())
            fail("cannot read %s: %s; get permission to enter its directory", path_native(path), os_error());
        if (kind == OS_DIRECTORY)
            collect_files(&(struct ancestor){path, directory}, path_join(relative, *name), files);
        else if (kind == OS_FILE)
            strings_add(files, path_join(relative, *name));
    }
}

struct strings directory_files(const char *root) {
    struct strings files = {0};
    collect_files(&(struct ancestor){root, NULL}, "", &files);
    strings_sort(&files);
    return files;
}

static const char *find_entry(const char *directory, const char *wanted) {
    const char *exact = path_join(directory, wanted);
    if (text_among(wanted, ". .."))
        return exact;
    const char *found = os_name_on_disk(exact);
    if (found)
        return path_join(directory, found);
    struct strings names = os_list(*directory ? directory : ".");
    LIST_FOR_EACH(name, names)
        if (text_equal_any_case(*name, wanted))
            return path_join(directory, *name);
    return NULL;
}

const char *file_find_any_case(const char *directory, const char *relative) {
    struct strings parts = text_split(relative, "/\\");
    for (size_t i = 0; directory && i < parts.count; i++)
        directory = find_entry(directory, parts.items[i]);
    return directory;
}

struct strings file_search_path(const char *variable) {
    struct strings entries = text_split(os_variable(variable), OS_PATH_SEPARATOR);
    if (OS_IS_WINDOWS)
        LIST_FOR_EACH(entry, entries)
            *entry = text_unquote(*entry);
    return entries;
}

const char *file_find_program(const char *name) {
    struct strings directories = file_search_path("PATH");
    LIST_FOR_EACH(directory, directories) {
        const char *path = path_join(*directory, text_concat(name, OS_PROGRAM_SUFFIX));
        struct os_status status = os_stat(path);
        if (status.kind == OS_FILE && status.executable)
            return path_absolute(path);
    }
    return NULL;
}

#include "toolchains/find/cuda/view.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/inspection.h"
#include "toolchains/write/files.h"
#include "toolchains/write/imports.h"
#include "wrappers/record/toolchain.h"

/* Some nvcc.profile files name lib, and others lib64. */
#define LIBRARY_ALIAS "lib"

/* A folder is wanted under its name and a slash. */
static void want(struct string_set *wanted, struct strings *folders, const char *name) {
    string_set_add(wanted, name);
    for (const char *folder = path_parent(name); !text_equal(folder, "."); folder = path_parent(folder)) {
        if (!string_set_add(wanted, text_concat(folder, "/")))
            break;
        strings_add(folders, folder);
    }
}

/* Removes what is not wanted. A link in place of a folder goes too, so nothing is later written through one. */
static void prune(const char *folder, const char *prefix, const struct string_set *wanted) {
    struct strings entries = directory_list(folder);
    LIST_FOR_EACH(entry, entries) {
        const char *path = path_join(folder, *entry);
        bool is_folder = !os_is_link(path) && directory_exists(path);
        const char *name = text_format("%s%s%s", prefix, *entry, is_folder ? "/" : "");
        if (!string_set_has(wanted, name))
            file_remove(path);
        else if (is_folder)
            prune(path, name, wanted);
    }
}

/* Leaves at `root` the folders of `names`, and no file but those. */
static void prepare(const char *root, struct strings names) {
    struct string_set wanted = {0};
    struct strings folders = {0};
    LIST_FOR_EACH(name, names)
        want(&wanted, &folders, *name);
    if (os_is_link(root))
        file_remove(root);
    prune(root, "", &wanted);
    directory_make(root);
    LIST_FOR_EACH(folder, folders)
        directory_make(path_join(root, *folder));
}

static bool copy_contents(const char *source, const char *path) {
    struct bytes contents = os_map(source);
    if (!contents.data)
        fail("cannot read %s: %s", path_native(source), os_error());
    bool written = os_write_file(path, contents, false);
    os_unmap(contents);
    return written;
}

/* Unstaged, since the wrappers refuse to run until `init` has finished, and there are thousands. */
static void place(const struct view_file *file, const char *path) {
    file_remove(path);
    if (file->is_header) {
        if (!copy_contents(file->source, path))
            fail("cannot write %s: %s", path_native(path), os_error());
        return;
    }
    const char *real = os_real_path(file->source);
    if (!real || !os_symbolic_link(real, path))
        file_link_or_copy(file->source, path);
}

static const char *record_line(const struct view_file *file, const char *path) {
    const char *source = toolchain_stamp(file->source), *copy = toolchain_stamp(path);
    return source && copy ? text_format("%s %s %s %s", file->name, copy, source, file->source) : "";
}

static struct string_set recorded_lines(const char *record) {
    const char *text = file_try_text(record, 16 * (size_t)MEBIBYTE);
    struct strings lines = text_split(text ? text : "", "\n");
    struct string_set set = {0};
    LIST_FOR_EACH(line, lines)
        string_set_add(&set, *line);
    return set;
}

/* Makes the tree at `root` hold the view and nothing else. Headers are copied, so that no edit of them reaches the
 * toolkit; the rest is linked where the system allows it. */
static void view_write(const struct survey *survey, const char *root) {
    const struct view *view = &survey->cuda.view, imports = imports_lacking(view);
    const char *record = path_join(root, VIEW_RECORD);
    struct string_set current = recorded_lines(record);
    struct strings names = view->for_windows ? STRINGS(VIEW_RECORD) : STRINGS(VIEW_RECORD, LIBRARY_ALIAS);
    LIST_FOR_EACH(file, *view)
        strings_add(&names, file->name);
    LIST_FOR_EACH(library, imports)
        strings_add(&names, library->name);
    if (!os_is_link(root) && !file_exists(record))
        file_write_text(record, "");
    prepare(root, names);

    struct buffer lines = {0};
    LIST_FOR_EACH(file, *view) {
        const char *path = path_join(root, file->name);
        if (file->text) {
            file_write_text(path, file->text);
            continue;
        }
        const char *line = current.count ? record_line(file, path) : "";
        if (!string_set_has(&current, line)) {
            place(file, path);
            line = record_line(file, path);
        }
        buffer_format(&lines, "%s\n", line);
    }
    LIST_FOR_EACH(library, imports) {
        const char *path = path_join(root, library->name);
        if (!string_set_has(&current, record_line(library, path)))
            imports_write_for_dll(survey, library, path);
        buffer_format(&lines, "%s\n", record_line(library, path));
    }
    if (!view->for_windows)
        (void)os_symbolic_link(view_library_folder(view), path_join(root, LIBRARY_ALIAS));
    file_write(record, buffer_bytes(&lines));
}

/* Likewise for the include folder alone, from the view that is already at `view_root`. */
static void view_write_include(const struct view *view, const char *view_root, const char *include) {
    struct strings names = {0};
    LIST_FOR_EACH(file, *view)
        if (text_after(file->name, "include/"))
            strings_add(&names, text_after(file->name, "include/"));
    prepare(include, names);
    LIST_FOR_EACH(name, names) {
        const char *source = text_format("%s/include/%s", view_root, *name), *path = path_join(include, *name);
        if (!os_hard_link(source, path))
            file_link_or_copy(source, path);
    }
}

void write_cuda_view(struct survey *survey) {
    if (inspection_program())
        file_copy_program(inspection_program(), files_claim(survey, "bin/" INSPECTION_PROGRAM));
    if (!survey->cuda.toolkit)
        return;
    const char *root = files_claim(survey, VIEW_FOLDER), *cudnn = survey->toolchain.lock.cudnn;
    if (cudnn)
        view_repeat_cudnn_version(&survey->cuda.view, cudnn);
    view_write(survey, root);
    if (survey->toolchain.lock.overlay)
        view_write_include(&survey->cuda.view, root, files_claim(survey, OVERLAY_INCLUDE));
}

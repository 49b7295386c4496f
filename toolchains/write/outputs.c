#include "toolchains/write/outputs.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/overlay.h"

static const char *path_of(const struct survey *survey, const char *name) {
    return path_join(survey->toolchain.directory, name);
}

/* The ledger spares reading the two files, which may have gigabytes. */
static bool holds_source(const struct survey *survey, const struct output *output, const char *path) {
    struct ledger_entry entry = ledger_find(survey->ledger, LEDGER_WRITTEN, output->name);
    if (output->kind == OUTPUT_LINK && ledger_stamps_equal(entry.stamp, os_stamp(path)) &&
        entry.origin == ledger_origin(output->source))
        return true;
    return file_equals(path, output->source);
}

bool output_is_current(const struct survey *survey, const struct output *output) {
    const char *path = path_of(survey, output->name);
    if (os_is_link(path))
        return output->kind == OUTPUT_LINK && text_equal(os_read_link(path), output->source);
    struct os_status status = os_stat(path);
    if (status.kind != OS_FILE || (output->is_program && !status.executable))
        return false;
    if (output->bytes.data)
        return file_holds(path, output->bytes);
    return (output->kind == OUTPUT_LINK && os_same_file(path, output->source)) || holds_source(survey, output, path);
}

static void write_bytes(const struct output *output, const char *path, const char *place) {
    struct bytes contents = output->bytes.data ? output->bytes : file_map(output->source);
    if (!os_write_file(place, contents, output->is_program))
        fail("cannot write %s: %s", path_native(path), os_error());
    if (!output->bytes.data)
        os_unmap(contents);
}

/* There are thousands of files, and the wrappers refuse to run until `init` has finished. So only a program is staged,
 * since it may be the one to run next. */
void output_write(const struct survey *survey, const struct output *output) {
    const char *path = path_of(survey, output->name);
    if (output->kind == OUTPUT_FILE && output->is_program) {
        const char *staged = file_stage(path);
        write_bytes(output, path, staged);
        file_commit(staged, path);
        return;
    }
    directory_make(path_parent(path));
    if (output->kind != OUTPUT_WRAPPER || os_is_link(path)) /* a running wrapper gives way only to a rename */
        file_remove(path);
    if (output->kind == OUTPUT_FILE)
        write_bytes(output, path, path);
    else if (output->kind == OUTPUT_WRAPPER)
        file_link_or_copy(path_of(survey, OWN_PROGRAM), path);
    else if (!os_symbolic_link(output->source, path))
        file_link_or_copy(path_join(path_parent(path), output->source), path);
}

void output_remove(const struct survey *survey, const char *name) {
    file_remove(path_of(survey, name));
    for (name = path_parent(name); !text_equal(name, ".") && !directory_list(path_of(survey, name)).count;
         name = path_parent(name))
        os_remove(path_of(survey, name));
}

/* NAME for the NAME.PROCESS.tmp of file_stage(), and for what Windows keeps of a program that ran; or NULL. */
static const char *staged_for(const char *name) {
    if (text_ends(name, ".vcwrap-old"))
        return path_with_suffix(name, "");
    unsigned long long process = 0;
    const char *stem = path_with_suffix(name, ""), *number = path_suffix(stem);
    return text_ends(name, ".tmp") && *number && text_to_number(number + 1, &process) ? path_with_suffix(stem, "")
                                                                                      : NULL;
}

void outputs_sweep(const struct survey *survey, struct strings names) {
    struct string_set own = {0}, seen = {0};
    struct strings folders = STRINGS(OVERLAY_PATCHES);
    struct ledger_entries written = ledger_below(survey->ledger, LEDGER_WRITTEN, NULL);
    LIST_FOR_EACH(entry, written)
        strings_add(&names, entry->path);
    LIST_FOR_EACH(name, names) {
        string_set_add(&own, *name);
        if (string_set_add(&seen, path_parent(*name)))
            strings_add(&folders, path_parent(*name));
    }
    LIST_FOR_EACH(folder, folders) {
        struct strings entries = directory_list(path_of(survey, *folder));
        LIST_FOR_EACH(entry, entries) {
            const char *name = path_normalize(path_join(*folder, *entry)), *wanted = staged_for(name);
            if (wanted && (string_set_has(&own, wanted) || (folder == folders.items && text_ends(wanted, ".patch"))))
                os_remove(path_of(survey, name));
        }
    }
}

struct strings outputs_on_disk(const char *directory, const char *name) {
    const char *path = path_join(directory, name);
    enum os_kind kind = os_is_link(path) ? OS_OTHER : os_stat(path).kind;
    if (kind != OS_DIRECTORY)
        return kind == OS_MISSING ? (struct strings){0} : STRINGS(name);
    struct strings entries = directory_list(path), files = {0};
    LIST_FOR_EACH(entry, entries)
        strings_extend(&files, outputs_on_disk(directory, path_join(name, *entry)));
    return files;
}

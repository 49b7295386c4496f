/* Every copy of each CUDA library on the search path, and which one wins. */
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/alias_plan.h"
#include "toolchains/find/libraries/loader.h"

#include <string.h>

enum { COMPARED_BYTES = 64 * KIBIBYTE };

/* On Linux, programs ask for the soname and never for the full name that it links to. */
static bool is_asked_for(struct library_name name) {
    const char *dot = strchr(name.suffix, '.');
    return name.for_windows || !dot || !strchr(dot + 1, '.');
}

static void add_name(struct strings *names, struct library_name name) {
    if (name.library && is_asked_for(name))
        strings_add_new(names, name.for_windows ? text_lower(name.file) : name.file);
}

static struct strings names_on(const struct search_path *search) {
    struct strings folders = strings_tail(search->system, 0), names = {0};
    strings_extend(&folders, search->variable);
    LIST_FOR_EACH(folder, folders) {
        struct library_names found = library_names_in(*folder);
        LIST_FOR_EACH(name, found)
            if (name->for_windows == search->for_windows)
                add_name(&names, *name);
    }
    LIST_FOR_EACH(file, search->cached)
        add_name(&names, library_name_parse(path_name(*file)));
    strings_sort(&names);
    return names;
}

/* These files run to a gigabyte. Two builds differ in size, or in the build's stamp near the start. */
static bool look_alike(const char *a, const char *b) {
    return file_starts_alike(a, b, COMPARED_BYTES);
}

static const char *copy_line(const char *path, bool wins) {
    const char *real = os_real_path(path);
    bool is_renamed = real && !text_equal_any_case(path_name(real), path_name(path));
    return text_format("%s %s%s", wins ? "wins:" : "hidden:", path_native(path),
                       is_renamed ? text_format(" (%s)", path_name(real)) : "");
}

static void report_copies(struct examination *examination, bool for_windows, const char *name, struct strings copies,
                          struct strings own_folders) {
    struct strings lines = {0}, own = loader_files_in(for_windows, own_folders, name);
    bool alike = true;
    LIST_FOR_EACH(copy, copies) {
        strings_add(&lines, copy_line(*copy, copy == copies.items));
        alike = alike && (copy == copies.items || look_alike(*copy, copies.items[0]));
    }
    bool own_wins =
        own.count && (os_same_file(own.items[0], copies.items[0]) || look_alike(own.items[0], copies.items[0]));
    if (alike || own_wins) {
        report_ok(&examination->report, "library-copies", "%s is on the search path %zu times, and %s", name,
                  copies.count, alike ? "the copies look alike" : "the toolkit's wins")
            ->details = lines;
        return;
    }
    const char *wanted = path_parent(own.count ? own.items[0] : copies.items[1]);
    report_problem(&examination->report, LEVEL_WARNING, "library-copies", fix_search_path(for_windows, STRINGS(wanted)),
                   "%s is on the search path in %zu different copies, and %s", name, copies.count,
                   own.count ? "the toolkit's does not win" : "the first wins")
        ->details = lines;
}

/* CUDA 13's bin\x64 is the usual case: an old habit puts only bin on PATH. */
static void check_reach(struct examination *examination, const struct search_path *search) {
    LIST_FOR_EACH(folder, examination->toolkit->runtime) {
        struct library_names names = library_names_in(*folder);
        LIST_FOR_EACH(name, names) {
            if (!text_equal(name->library, "cudart") || !is_asked_for(*name))
                continue;
            struct strings copies = loader_copies(search, name->file);
            const char *own = path_join(*folder, name->file), *variable = fix_search_variable(search->for_windows);
            const char *fix = fix_search_path(search->for_windows, STRINGS(*folder));
            if (!copies.count)
                report_problem(&examination->report, LEVEL_WARNING, "library-path", fix,
                               "%s is not on %s, so a program that imports %s may not start", path_native(*folder),
                               variable, name->file);
            else if (!os_same_file(copies.items[0], own) && !look_alike(copies.items[0], own) && copies.count == 1)
                report_problem(&examination->report, LEVEL_WARNING, "library-path", fix,
                               "programs load %s, and not the toolkit's, whose folder is not on %s",
                               path_native(copies.items[0]), variable);
            return;
        }
    }
}

void examine_copies(struct examination *examination) {
    const struct cuda_toolkit *toolkit = examination->toolkit;
    struct search_path search = loader_search_path(toolkit ? toolkit->for_windows : OS_IS_WINDOWS);
    struct strings names = names_on(&search), own_folders = {0}, single_folders = {0};
    if (toolkit)
        own_folders = alias_folders(toolkit, examination->cudnn);
    size_t singles = 0;
    LIST_FOR_EACH(name, names) {
        struct strings copies = loader_copies(&search, *name);
        if (copies.count > 1)
            report_copies(examination, search.for_windows, *name, copies, own_folders);
        if (copies.count == 1) {
            strings_add_new(&single_folders, path_native(path_parent(copies.items[0])));
            singles++;
        }
    }
    if (singles)
        report_ok(&examination->report, "library-path", "%zu CUDA %s on the search path once, in:", singles,
                  singles == 1 ? "library is" : "libraries are")
            ->details = single_folders;
    if (toolkit)
        check_reach(examination, &search);
}

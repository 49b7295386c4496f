#include "toolchains/find/libraries/imports.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/origins.h"

#include <string.h>

enum { MOST_LIBRARIES = 2048 };

/* Libraries that load others by name once they run, if they hold `mark`. From the strings of NVIDIA's libraries. The
 * name zlibwapi.dll is left over in releases that no longer need it, so only an import of it counts. */
static const struct {
    const char *library, *mark, *names;
} late_loads[] = {
    {"cudnn64_8.dll", "cudnn_ops_infer", "cudnn_ops_infer64_8.dll cudnn_cnn_infer64_8.dll"},
    {"cudnn64_9.dll", "cudnn_graph", "cudnn_graph64_9.dll cudnn_ops64_9.dll cudnn_cnn64_9.dll"},
    {"libcudnn.so.8", "libcudnn_ops_infer", "libcudnn_ops_infer.so.8 libcudnn_cnn_infer.so.8"},
    {"libcudnn.so.9", "libcudnn_graph", "libcudnn_graph.so.9 libcudnn_ops.so.9 libcudnn_cnn.so.9"},
};

/* A file that has been found, and whose own imports are to be followed. */
struct module {
    const char *name, *path;
    const char *chain;    /* "app.exe > cudnn64_8.dll" */
    struct strings rpath; /* ELF: its own and its loaders' */
    bool late;            /* it is loaded only when first used */
};

struct walk {
    const struct import_search *search;
    const char *machine;
    struct {
        LIST_OF(struct module);
    } modules;
    struct string_set seen;
    struct imports imports;
};

static struct strings expand_origin(struct strings entries, const char *path) {
    struct strings folders = {0};
    LIST_FOR_EACH(entry, entries)
        strings_add(&folders, text_replace(text_replace(*entry, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", path_parent(path)));
    return folders;
}

/* The files that the loader would try, in its order. A RUNPATH switches off every RPATH, and is not inherited. */
static struct strings candidates(const struct walk *walk, const struct module *module, const struct binary *binary,
                                 const char *name) {
    bool for_windows = walk->search->path.for_windows;
    if (strchr(name, '/'))
        return file_exists(name) ? STRINGS(name) : (struct strings){0};
    struct strings folders = {0};
    strings_extend(&folders, binary->runpath.count ? walk->search->path.variable
                             : for_windows         ? walk->search->first
                                                   : module->rpath);
    strings_extend(&folders, expand_origin(binary->runpath, module->path));
    struct strings files = loader_files_in(for_windows, folders, name);
    strings_extend(&files, loader_copies(&walk->search->path, name));
    strings_extend(&files, loader_files_in(for_windows, walk->search->last, name));
    return files;
}

/* Wine marks the DLLs that it puts in a prefix. A program that relies on one would not start on Windows. */
static bool is_imitation(struct bytes file) {
    enum { AFTER_DOS_HEADER = 64, MARK_SIZE = 32 };
    struct bytes mark = bytes_slice(file, AFTER_DOS_HEADER, MARK_SIZE);
    return bytes_contain(mark, "Wine builtin DLL") || bytes_contain(mark, "Wine placeholder DLL");
}

/* The first file that fits the program. `misfit` gets one that does not. */
static const char *first_fitting(const struct walk *walk, struct strings files, const char **misfit) {
    LIST_FOR_EACH(file, files) {
        struct bytes bytes = os_map(*file);
        struct binary binary = binary_read(bytes);
        bool fits = binary.format == (walk->search->path.for_windows ? BINARY_PE : BINARY_ELF) &&
                    text_equal(binary.machine, walk->machine) && !binary.truncated;
        if (!fits && !*misfit)
            *misfit =
                binary.truncated || text_equal(binary.machine, walk->machine) || binary.format == BINARY_UNKNOWN
                    ? text_format("%s is damaged, or is no library for this system", path_native(*file))
                    : text_format("%s is built for %s, not %s", path_native(*file), binary.machine, walk->machine);
        bool counts = fits && !is_imitation(bytes);
        os_unmap(bytes);
        if (counts)
            return *file;
    }
    return NULL;
}

/* Python has loaded its own DLL and C runtime before any extension. */
static bool is_given(const struct import_search *search, const char *name) {
    const char *lower = text_lower(name);
    return search->path.for_windows &&
           (library_origin_of(name) == ORIGIN_WINDOWS ||
            (search->in_python && (text_matches(lower, "python*.dll") || text_equal(lower, "vcruntime140.dll"))));
}

bool imports_are_unfollowed(const struct import_search *search, const char *name) {
    LIST_FOR_EACH(pattern, search->unfollowed)
        if (text_matches(text_lower(name), text_lower(*pattern)))
            return true;
    return false;
}

static void need(struct walk *walk, struct module module, const struct binary *binary, const char *name, bool late) {
    bool for_windows = walk->search->path.for_windows;
    if (is_given(walk->search, name) || !string_set_add(&walk->seen, for_windows ? text_lower(name) : name))
        return;
    if (walk->seen.count > MOST_LIBRARIES)
        fail("%s needs more than %d libraries, which is the limit", walk->modules.items[0].name, MOST_LIBRARIES);
    struct imported library = {.name = name,
                               .chain = module.chain,
                               .versioned = strings_contain(binary->versioned_imports, name),
                               .late = late || module.late};
    const char *other_misfit = NULL;
    library.path = first_fitting(walk, candidates(walk, &module, binary, name), &library.misfit);
    if (!library.path)
        library.elsewhere =
            first_fitting(walk, loader_files_in(for_windows, walk->search->beyond, name), &other_misfit);
    LIST_ADD(&walk->imports, library);
    const char *path = library.path ? library.path : library.elsewhere;
    if (path && !file_is_among(path_parent(path), walk->search->path.system) &&
        !imports_are_unfollowed(walk->search, name))
        LIST_ADD(&walk->modules,
                 (struct module){name, path, text_format("%s > %s", module.chain, name), module.rpath, library.late});
}

static void need_all(struct walk *walk, struct module module, const struct binary *binary, struct strings names,
                     bool late) {
    LIST_FOR_EACH(name, names)
        need(walk, module, binary, *name, late);
}

static void follow(struct walk *walk, size_t index, bool late) {
    struct module module = walk->modules.items[index];
    struct binary binary = binary_read(os_map(module.path)); /* It stays mapped, since names point into it. */
    struct strings rpath = expand_origin(binary.runpath.count ? (struct strings){0} : binary.rpath, module.path);
    strings_extend(&rpath, module.rpath);
    module.rpath = rpath;
    if (!late) {
        need_all(walk, module, &binary, binary.imports, false);
        return;
    }
    need_all(walk, module, &binary, binary.delayed_imports, true);
    for (size_t i = 0; i < COUNT_OF(late_loads); i++)
        if (text_equal_any_case(module.name, late_loads[i].library) && bytes_contain(binary.file, late_loads[i].mark))
            need_all(walk, module, &binary, text_split(late_loads[i].names, " "), true);
}

struct imports imports_follow(const char *program, const struct import_search *search) {
    struct walk walk = {.search = search, .machine = binary_read(os_map(program)).machine};
    LIST_ADD(&walk.modules, (struct module){.name = path_name(program), .path = program, .chain = path_name(program)});
    /* All that is needed to start comes first, so that no such library is taken for a late one. */
    for (size_t started = 0, finished = 0; finished < walk.modules.count;) {
        if (started < walk.modules.count)
            follow(&walk, started++, false);
        else
            follow(&walk, finished++, true);
    }
    return walk.imports;
}

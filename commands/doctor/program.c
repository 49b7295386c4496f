/* --program: follows a program's imports as its loader would, and names what is really missing. */
#include "commands/doctor/examination.h"
#include "commands/doctor/loader.h"
#include "commands/doctor/missing.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/find/places.h"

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
    struct examination *examination;
    struct search_path search;
    const char *program, *machine;
    struct strings first;   /* PE: the folders before the system's */
    struct strings last;    /* PE: those after PATH */
    struct strings ignored; /* PE: PATH, where Python does not search it */
    bool is_extension;
    struct {
        LIST_OF(struct module);
    } modules;
    struct string_set seen;
    struct strings found; /* a line for each library */
    size_t faults;
};

/* The bytes stay mapped, since the names point into them. */
static struct binary read_binary(const char *path) {
    return binary_read(os_map(path));
}

static bool holds_text(struct bytes file, const char *text) {
    size_t length = strlen(text);
    for (const char *at = file.data, *end = at + file.size;
         (size_t)(end - at) >= length && (at = memchr(at, text[0], (size_t)(end - at) - length + 1)); at++)
        if (memcmp(at, text, length) == 0)
            return true;
    return false;
}

static struct strings expand_origin(struct strings entries, const char *path) {
    struct strings folders = {0};
    LIST_FOR_EACH(entry, entries)
        strings_add(&folders, text_replace(text_replace(*entry, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", path_parent(path)));
    return folders;
}

/* The files that the loader would try, in its order. A RUNPATH switches off every RPATH, and is not inherited. */
static struct strings candidates(const struct walk *walk, const struct module *module, const struct binary *binary,
                                 const char *name) {
    bool for_windows = walk->search.for_windows;
    if (strchr(name, '/'))
        return file_exists(name) ? STRINGS(name) : (struct strings){0};
    struct strings folders = {0};
    strings_extend(&folders, binary->runpath.count ? walk->search.variable : for_windows ? walk->first : module->rpath);
    strings_extend(&folders, expand_origin(binary->runpath, module->path));
    struct strings files = loader_files_in(for_windows, folders, name);
    strings_extend(&files, loader_copies(&walk->search, name));
    strings_extend(&files, loader_files_in(for_windows, walk->last, name));
    return files;
}

/* The first file that fits the program. `misfit` gets one that does not. */
static const char *first_fitting(const struct walk *walk, struct strings files, const char **misfit) {
    LIST_FOR_EACH(file, files) {
        struct bytes bytes = os_map(*file);
        struct binary binary = binary_read(bytes);
        bool fits = binary.format == (walk->search.for_windows ? BINARY_PE : BINARY_ELF) &&
                    text_equal(binary.machine, walk->machine) && !binary.truncated;
        if (!fits && !*misfit)
            *misfit =
                binary.truncated || text_equal(binary.machine, walk->machine) || binary.format == BINARY_UNKNOWN
                    ? text_format("%s is damaged, or is no library for this system", path_native(*file))
                    : text_format("%s is built for %s, not %s", path_native(*file), binary.machine, walk->machine);
        os_unmap(bytes);
        if (fits)
            return *file;
    }
    return NULL;
}

static bool is_in_system(const struct walk *walk, const char *path) {
    LIST_FOR_EACH(folder, walk->search.system)
        if (text_equal_any_case(path_parent(path), *folder))
            return true;
    return false;
}

/* Python has loaded its own DLL and C runtime before any extension. */
static bool is_given(const struct walk *walk, const char *name) {
    const char *lower = text_lower(name);
    return walk->search.for_windows &&
           (loader_is_part_of_windows(name) ||
            (walk->is_extension && (text_matches(lower, "python*.dll") || text_equal(lower, "vcruntime140.dll"))));
}

static void need(struct walk *walk, struct module module, const struct binary *binary, const char *name, bool late) {
    if (is_given(walk, name) || walk->seen.count >= MOST_LIBRARIES ||
        !string_set_add(&walk->seen, walk->search.for_windows ? text_lower(name) : name))
        return;
    struct missing missing = {.name = name,
                              .chain = module.chain,
                              .program = walk->program,
                              .search = &walk->search,
                              .ignored = walk->ignored,
                              .versioned = strings_contain(binary->versioned_imports, name),
                              .late = late || module.late};
    const char *path = first_fitting(walk, candidates(walk, &module, binary, name), &missing.misfit);
    if (path) {
        strings_add(&walk->found, text_format("%s: %s", name, path_native(path)));
    } else {
        const char *other_misfit = NULL;
        path = missing.elsewhere = first_fitting(
            walk, loader_files_in(walk->search.for_windows, missing_other_folders(walk->examination, &missing), name),
            &other_misfit);
        missing_report(walk->examination, &missing);
        walk->faults++;
    }
    /* A library that is only out of reach is followed too, so that one run shows every fault. */
    if (path && !is_in_system(walk, path))
        LIST_ADD(&walk->modules,
                 (struct module){name, path, text_format("%s > %s", module.chain, name), module.rpath, missing.late});
}

static void need_all(struct walk *walk, struct module module, const struct binary *binary, struct strings names,
                     bool late) {
    LIST_FOR_EACH(name, names)
        need(walk, module, binary, *name, late);
}

static void follow(struct walk *walk, size_t index, bool late) {
    struct module module = walk->modules.items[index];
    struct binary binary = read_binary(module.path);
    struct strings rpath = expand_origin(binary.runpath.count ? (struct strings){0} : binary.rpath, module.path);
    strings_extend(&rpath, module.rpath);
    module.rpath = rpath;
    if (!late) {
        need_all(walk, module, &binary, binary.imports, false);
        return;
    }
    need_all(walk, module, &binary, binary.delayed_imports, true);
    for (size_t i = 0; i < COUNT_OF(late_loads); i++)
        if (text_equal_any_case(module.name, late_loads[i].library) && holds_text(binary.file, late_loads[i].mark))
            need_all(walk, module, &binary, text_split(late_loads[i].names, " "), true);
}

/* All that is needed to start comes first, so that no such library is taken for a late one. */
static void follow_all(struct walk *walk) {
    for (size_t started = 0, finished = 0; finished < walk->modules.count;) {
        if (started < walk->modules.count)
            follow(walk, started++, false);
        else
            follow(walk, finished++, true);
    }
}

/* "3.8" for python38.dll or name.cp38-win_amd64.pyd. An extension that tells neither is taken for a recent one. */
static const char *python_version(const struct walk *walk, const struct binary *binary) {
    const char *tag = strstr(path_name(walk->program), ".cp"), *digits = tag ? tag + strlen(".cp") : "";
    LIST_FOR_EACH(name, binary->imports) {
        const char *rest = text_after_any_case(*name, "python");
        if (rest && strspn(rest, "0123456789") > 1)
            digits = rest;
    }
    size_t count = strspn(digits, "0123456789");
    if (count > 1)
        return text_format("%c.%.*s", digits[0], (int)count - 1, digits + 1);
    return walk->examination->python ? walk->examination->python->version : "3.8";
}

/* The folders that packages hand to os.add_dll_directory() themselves: delvewheel's, NumPy's, and those of
 * cupy/_environment.py. */
static struct strings package_folders(const char *extension) {
    struct strings folders = {0};
    for (const char *folder = path_parent(extension); !text_equal(folder, path_parent(folder));
         folder = path_parent(folder)) {
        const char *name = path_name(folder), *cuda = os_variable("CUDA_PATH");
        strings_extend(&folders, places_all(folder, ".libs"));
        if (directory_exists(text_concat(folder, ".libs")))
            strings_add(&folders, text_concat(folder, ".libs"));
        if (!text_among(name, "cupy cupy_backends cupyx"))
            continue;
        strings_extend(&folders, places_all(path_parent(folder), "cupy/.data/lib"));
        if (cuda)
            strings_extend(&folders, places_all(text_unquote(cuda), "bin|bin/x64"));
    }
    return folders;
}

static void choose_windows_folders(struct walk *walk, const struct binary *binary) {
    const struct examination *examination = walk->examination;
    walk->first = STRINGS(path_parent(walk->program));
    walk->is_extension = text_ends_any_case(walk->program, ".pyd");
    if (!walk->is_extension) {
        /* `vcwrap run` adds these. */
        walk->last = examination->toolchain ? msvc_runtime_folders(examination->toolchain) : walk->last;
        return;
    }
    strings_extend(&walk->first, package_folders(walk->program));
    if (examination->python)
        strings_extend(&walk->first, places_all(examination->python->base, ".|Library/bin"));
    if (text_compare_versions(python_version(walk, binary), "3.8") >= 0) {
        walk->ignored = walk->search.variable;
        walk->search.variable = (struct strings){0};
    }
}

void examine_program(struct examination *examination, const char *path) {
    if (!file_exists(path))
        fail("%s is not a file; give --program a program, a library or a Python extension", path_native(path));
    struct binary binary = read_binary(path);
    if (binary.format != BINARY_PE && binary.format != BINARY_ELF)
        fail("%s is neither a Windows (PE) nor a Linux (ELF) program; give --program a program, a library or a Python "
             "extension",
             path_native(path));
    /* $ORIGIN follows a program's links, and not a library's. */
    struct walk walk = {.examination = examination,
                        .search = loader_search_path(binary.format == BINARY_PE),
                        .program = binary.interpreter && os_real_path(path) ? os_real_path(path) : path_absolute(path),
                        .machine = binary.machine};
    const char *name = path_name(path);
    if (binary.truncated)
        fail("%s is cut short; download or build it again", path_native(path));
    if (binary.format == BINARY_PE)
        choose_windows_folders(&walk, &binary);
    if (binary.interpreter && !OS_IS_WINDOWS && !file_exists(binary.interpreter)) {
        report_problem(&examination->report, LEVEL_ERROR, "missing-library",
                       "install the C library that it was built for, or rebuild it on this system",
                       "%s names the loader %s, which this system lacks", name, binary.interpreter);
        walk.faults++;
    }
    LIST_ADD(&walk.modules, (struct module){.name = name, .path = walk.program, .chain = name});
    follow_all(&walk);
    report_ok(&examination->report, "program", "%s is for %s %s, and finds %s%s", name,
              walk.search.for_windows ? "Windows" : "Linux", binary.machine,
              walk.faults ? text_format("%zu of its %zu libraries", walk.found.count, walk.found.count + walk.faults)
                          : "every library that it imports",
              walk.search.for_windows ? ", besides Windows' own" : "")
        ->details = walk.found;
}

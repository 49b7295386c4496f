/* --program: follows a program's imports as its loader would, and names what is really missing. */
#include "commands/doctor/examination.h"
#include "commands/doctor/missing.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/find/places.h"

#include <string.h>

/* "3.8" for python38.dll or name.cp38-win_amd64.pyd. An extension that tells neither is taken for a recent one. */
static const char *python_version(const struct examination *examination, const char *program,
                                  const struct binary *binary) {
    const char *tag = strstr(path_name(program), ".cp"), *digits = tag ? tag + strlen(".cp") : "";
    LIST_FOR_EACH(name, binary->imports) {
        const char *rest = text_after_any_case(*name, "python");
        if (rest && strspn(rest, "0123456789") > 1)
            digits = rest;
    }
    size_t count = strspn(digits, "0123456789");
    if (count > 1)
        return text_format("%c.%.*s", digits[0], (int)count - 1, digits + 1);
    return examination->python ? examination->python->version : "3.8";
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

/* Returns the folders of PATH that are not searched after all. */
static struct strings choose_windows_folders(const struct examination *examination, const char *program,
                                             const struct binary *binary, struct import_search *search) {
    struct strings ignored = {0};
    search->first = STRINGS(path_parent(program));
    search->in_python = text_ends_any_case(program, ".pyd");
    if (!search->in_python) {
        if (examination->toolchain) /* `vcwrap run` adds these. */
            search->last = msvc_runtime_folders(examination->toolchain);
        return ignored;
    }
    strings_extend(&search->first, package_folders(program));
    if (examination->python)
        strings_extend(&search->first, places_all(examination->python->base, ".|Library/bin"));
    if (text_compare_versions(python_version(examination, program, binary), "3.8") >= 0) {
        ignored = search->path.variable;
        search->path.variable = (struct strings){0};
    }
    return ignored;
}

static bool is_among(const char *file, struct strings folders) {
    LIST_FOR_EACH(folder, folders)
        if (os_same_file(path_parent(file), *folder))
            return true;
    return false;
}

static void report_borrowed(struct examination *examination, const char *program, struct imports imports,
                            const struct import_search *search) {
    struct strings names = {0};
    LIST_FOR_EACH(library, imports)
        if (library->path && is_among(library->path, search->last) && !is_among(library->path, search->first) &&
            !is_among(library->path, search->path.variable))
            strings_add(&names, library->name);
    if (names.count)
        report_problem(&examination->report, LEVEL_WARNING, "toolchain-library",
                       FIX_COMMAND("vcwrap", "bundle", path_native(examination->toolchain->directory),
                                   path_native(program), "--out", "bundle"),
                       "%s finds %s only through the toolchain, so it starts under `vcwrap run` but not by itself",
                       path_name(program), strings_join(names, ", "));
}

void examine_program(struct examination *examination, const char *path) {
    if (!file_exists(path))
        fail("%s is not a file; give --program a program, a library or a Python extension", path_native(path));
    struct binary binary = binary_read(os_map(path));
    if (binary.format != BINARY_PE && binary.format != BINARY_ELF)
        fail("%s is neither a Windows (PE) nor a Linux (ELF) program; give --program a program, a library or a Python "
             "extension",
             path_native(path));
    if (binary.truncated)
        fail("%s is cut short; download or build it again", path_native(path));
    bool for_windows = binary.format == BINARY_PE;
    struct import_search search = {.path = loader_search_path(for_windows)};
    /* $ORIGIN follows a program's links, and not a library's. */
    const char *program = binary.interpreter && os_real_path(path) ? os_real_path(path) : path_absolute(path);
    struct missing missing = {.program = program, .search = &search.path};
    if (for_windows)
        missing.ignored = choose_windows_folders(examination, program, &binary, &search);
    search.beyond = missing_other_folders(examination, &missing);

    const char *name = path_name(path);
    size_t faults = 0;
    if (binary.interpreter && !OS_IS_WINDOWS && !file_exists(binary.interpreter)) {
        report_problem(&examination->report, LEVEL_ERROR, "missing-library",
                       "install the C library that it was built for, or rebuild it on this system",
                       "%s names the loader %s, which this system lacks", name, binary.interpreter);
        faults++;
    }
    struct imports imports = imports_follow(program, &search);
    struct strings found = {0};
    LIST_FOR_EACH(library, imports) {
        if (library->path) {
            strings_add(&found, text_format("%s: %s", library->name, path_native(library->path)));
            continue;
        }
        missing.library = *library;
        missing_report(examination, &missing);
        faults++;
    }
    report_borrowed(examination, program, imports, &search);
    report_ok(&examination->report, "program", "%s is for %s %s, and finds %s%s", name,
              for_windows ? "Windows" : "Linux", binary.machine,
              faults ? text_format("%zu of its %zu libraries", found.count, found.count + faults)
                     : "every library that it imports",
              for_windows ? ", besides Windows' own" : "")
        ->details = found;
}

/* --program: follows a program's imports as its loader would, and names what is really missing. */
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/alias_plan.h"
#include "toolchains/find/libraries/imports.h"
#include "toolchains/find/libraries/origins.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/find/places.h"

#include <string.h>

struct missing {
    struct imported library;
    const char *program; /* the path of the first of its chain */
    const struct search_path *search;
    struct strings ignored; /* folders of PATH that Python does not search */
};

struct advice {
    const char *cause, *fix, *source;
};

static const struct advice advice_by_origin[ORIGIN_COUNT] = {
    [ORIGIN_NVIDIA_DRIVER] = {"it is part of NVIDIA's driver, not of the toolkit",
                              "install NVIDIA's driver from https://www.nvidia.com/drivers",
                              "NVIDIA, CUDA Compatibility"},
    [ORIGIN_GRAPHICS_DRIVER] = {"it comes with a GPU's driver", "install the driver from the GPU's maker", NULL},
    [ORIGIN_ZLIB_FOR_CUDNN] =
        {"it is zlib, which cuDNN 8.3 and later use and do not include",
         "download the x64 zlibwapi.dll from https://www.winimage.com/zLibDll and put it beside cuDNN's DLLs",
         "NVIDIA, cuDNN 8.3 Installation Guide"},
    [ORIGIN_DEBUG_RUNTIME] = {"it is Visual C++'s debug runtime, which only Visual Studio installs",
                              "build it with /MD or /MT, not /MDd",
                              "Microsoft, Determining Which DLLs to Redistribute"},
    [ORIGIN_REDISTRIBUTABLE] = {"it is part of the Visual C++ Redistributable",
                                "winget install Microsoft.VCRedist.2015+.x64",
                                "Microsoft, Determining Which DLLs to Redistribute"},
    [ORIGIN_MINGW] = {"it is MinGW-w64's runtime", "link it with -static, or start it with `vcwrap run DIR -- PROGRAM`",
                      "GCC manual, Link Options"},
};

/* The examined toolkit, then any that the search path leads into. */
static struct cuda_toolkits toolkits_near(const struct examination *examination, const struct missing *missing) {
    struct cuda_toolkits toolkits = {0};
    if (examination->toolkit && examination->toolkit->for_windows == missing->search->for_windows)
        LIST_ADD(&toolkits, *examination->toolkit);
    struct strings folders = strings_tail(missing->ignored, 0);
    strings_extend(&folders, missing->search->variable);
    LIST_FOR_EACH(folder, folders) {
        const struct cuda_toolkit *toolkit =
            library_names_in(*folder).count ? cuda_toolkit_at(path_parent(path_absolute(*folder))) : NULL;
        if (toolkit && toolkit->for_windows == missing->search->for_windows)
            LIST_ADD(&toolkits, *toolkit);
    }
    return toolkits;
}

/* The folders where a library may lie out of the loader's reach. */
static struct strings other_folders(const struct examination *examination, const struct missing *missing) {
    struct strings searched = strings_tail(missing->ignored, 0), folders = {0};
    strings_extend(&searched, missing->search->variable);
    if (missing->search->for_windows && !OS_IS_WINDOWS)
        strings_extend(&searched, file_search_path("PATH"));
    LIST_FOR_EACH(folder, searched)
        strings_extend(&folders, places_all(*folder, ".|x64|x86_64")); /* CUDA 13 moved its DLLs down there */
    struct cuda_toolkits toolkits = toolkits_near(examination, missing);
    LIST_FOR_EACH(toolkit, toolkits)
        strings_extend(&folders, alias_folders(toolkit, examination->cudnn));
    if (examination->python)
        strings_extend(&folders, python_library_folders(examination->python));
    strings_add(&folders, path_parent(missing->program));
    return folders;
}

static struct advice advise_reach(const struct missing *missing) {
    const char *folder = path_absolute(path_parent(missing->library.elsewhere));
    bool for_windows = missing->search->for_windows;
    if (missing->ignored.count)
        return (struct advice){text_format("it is in %s, but Python 3.8 and later does not search PATH for an "
                                           "extension's DLLs, so the folder must be added before the import",
                                           path_native(folder)),
                               text_concat("import os; ", fix_add_dll_directory(folder)), "What's New In Python 3.8"};
    return (struct advice){
        text_format("it is in %s, which is not on %s", path_native(folder), fix_search_variable(for_windows)),
        fix_search_path(for_windows, STRINGS(folder)), NULL};
}

static struct advice advise_cuda(const struct examination *examination, const struct missing *missing) {
    struct library_name name = library_name_parse(missing->library.name);
    bool is_cudnn = library_name_is_cudnn(name);
    struct advice advice = {is_cudnn ? text_format("it is part of cuDNN %u", name.major)
                                     : "it is part of CUDA's toolkit",
                            is_cudnn ? examine_cudnn_fix(examination, NULL, name.major)
                                     : "install the CUDA release that the program was built for; `vcwrap list` shows "
                                       "those of this machine",
                            NULL};
    struct cuda_toolkits toolkits = toolkits_near(examination, missing);
    LIST_FOR_EACH(toolkit, toolkits) {
        struct alias alias =
            alias_plan(alias_folders(toolkit, examination->cudnn), toolkit->version, missing->library.name,
                       missing->library.versioned ? ALIAS_VERSIONED : ALIAS_IMPORTED);
        if (alias.verdict == ALIAS_SAFE)
            return (struct advice){text_format("CUDA %s calls it %s", toolkit->version, path_name(alias.source)),
                                   FIX_COMMAND("vcwrap", "alias", "--cuda", path_native(toolkit->path), "--out",
                                               "cuda-aliases", "--for", path_native(missing->program)),
                                   NULL};
        if (alias.verdict == ALIAS_OTHER_MAJOR)
            advice.cause = text_format("%s is another version, which cannot stand for it", path_native(alias.source));
    }
    return advice;
}

static struct advice advise(const struct examination *examination, const struct missing *missing) {
    if (missing->library.elsewhere)
        return advise_reach(missing);
    if (advice_by_origin[library_origin_of(missing->library.name)].cause)
        return advice_by_origin[library_origin_of(missing->library.name)];
    if (library_name_parse(missing->library.name).library)
        return advise_cuda(examination, missing);
    const char *fix =
        missing->ignored.count
            ? "put it beside the extension, or name its folder with os.add_dll_directory()"
            : text_format("install it, then add its folder to %s", fix_search_variable(missing->search->for_windows));
    return (struct advice){"no folder that is searched has it", fix, NULL};
}

static void report_missing(struct examination *examination, const struct missing *missing) {
    struct advice advice = advise(examination, missing);
    /* A program may well do without a library that it loads late, but cuDNN ends the process. */
    bool optional = missing->library.late && !text_matches(text_lower(missing->library.chain), "*cudnn*");
    struct finding *finding =
        report_problem(&examination->report, optional ? LEVEL_WARNING : LEVEL_ERROR, "missing-library", advice.fix,
                       "%s is not found, and %s needs it%s: %s", missing->library.name, missing->library.chain,
                       missing->library.late ? " on first use" : "", advice.cause);
    finding->source = advice.source;
    if (missing->library.misfit)
        finding->details = STRINGS(missing->library.misfit);
}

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

static void report_borrowed(struct examination *examination, const char *program, struct imports imports,
                            const struct import_search *search) {
    struct strings names = {0};
    LIST_FOR_EACH(library, imports) {
        const char *folder = library->path ? path_parent(library->path) : NULL;
        if (folder && file_is_among(folder, search->last) && !file_is_among(folder, search->first) &&
            !file_is_among(folder, search->path.variable))
            strings_add(&names, library->name);
    }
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
    search.beyond = other_folders(examination, &missing);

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
        report_missing(examination, &missing);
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

#include "toolchains/choose/parts.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/imports.h"
#include "toolchains/find/msvc/layout.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/find/places.h"
#include "wrappers/record/trees.h"

#include <string.h>

#define PDB_WRITERS "mspdb*.dll|mspdbsrv.exe|msobj*.dll|msvcdis*.dll|pgodb*.dll|tbbmalloc.dll"

/* What a tool loads or starts by name, which its imports do not show. Each is looked for in the toolchain's folders. */
static const struct {
    enum program program;
    enum vendor vendor;
    const char *patterns;
} companions[] = {
    {PROGRAM_COMPILER, VENDOR_MICROSOFT, "c2dd.dll|atlprov.dll|vcmeta.dll|" PDB_WRITERS},
    {PROGRAM_LINKER, VENDOR_MICROSOFT, "c2.dll|cvtres.exe|mspdbcmf.exe|mt.exe|rc.exe|rcdll.dll|" PDB_WRITERS},
    {PROGRAM_RC, VENDOR_MICROSOFT, "rcdll.dll"},
    {PROGRAM_MIDL, VENDOR_MICROSOFT, "midlc.exe"},
    {PROGRAM_RC, VENDOR_LLVM, "llvm-windres" OS_PROGRAM_SUFFIX},
    {PROGRAM_AR, VENDOR_LLVM,
     "llvm-dlltool" OS_PROGRAM_SUFFIX "|llvm-objcopy" OS_PROGRAM_SUFFIX "|llvm-strip" OS_PROGRAM_SUFFIX},
};

/* The shared libraries in which a Linux compiler has its own code, and those with which GCC folds constants. The rest
 * are the system's, and would tie the lock to one release of it. */
static const char compiler_libraries[] = "libLLVM* libclang* liblld* libLTO* libbfd* libopcodes* libctf* libsframe*";
static const char gcc_libraries[] = "libisl* libmpc.* libmpfr* libgmp.*";

/* "llvm" for libLLVM.so.19.1, and "bfd" for libbfd-2.40-system.so. */
static const char *part_name(const char *path) {
    const char *name = text_lower(path_name(path));
    name = strstr(name, ".so") && text_after(name, "lib") ? name + strlen("lib") : name;
    size_t size = 0;
    while (name[size] && name[size] != '.' && !(name[size] == '-' && strspn(name + size + 1, "0123456789")))
        size++;
    return text_copy(name, size);
}

static const char *tool_of(const char *key) {
    return text_copy(key, strcspn(key, "."));
}

static void add_part(struct survey *survey, const char *tool, const char *name, const char *path) {
    const struct ini *tools = &survey->toolchain.local.tools;
    LIST_FOR_EACH(entry, *tools)
        if (text_equal(tool_of(entry->key), tool) && os_same_file(entry->value, path))
            return;
    const char *key = text_format("%s.%s", tool, name);
    while (ini_get(tools, "tools", key))
        key = text_concat(key, "_");
    survey_file(survey, key, path, NULL);
}

static struct strings folders_of(const struct toolchain *toolchain, const char *key, const char *path) {
    struct strings folders = STRINGS(path_parent(path));
    strings_extend(&folders,
                   text_ends(tool_of(key), "_x64") ? toolchain->local.programs_x64 : toolchain->local.programs);
    return folders;
}

/* As for Windows' loader, the first folder that has a name wins. */
static void add_companions(struct survey *survey, struct ini_entry tool, const char *patterns) {
    struct strings folders = folders_of(&survey->toolchain, tool.key, tool.value);
    struct string_set seen = {0};
    LIST_FOR_EACH(folder, folders) {
        struct strings paths = places_all(*folder, patterns);
        LIST_FOR_EACH(path, paths)
            if (string_set_add(&seen, path_name(*path)))
                add_part(survey, tool.key, part_name(*path), *path);
    }
}

static void add_named_parts(struct survey *survey, struct ini_entry tool) {
    const struct toolchain *toolchain = &survey->toolchain;
    enum program program = program_named(text_replace(tool.key, "_x64", ""));
    enum vendor vendor = toolchain->settings.backend->vendor;
    for (size_t i = 0; i < COUNT_OF(companions); i++)
        if (companions[i].program == program && companions[i].vendor == vendor)
            add_companions(survey, tool, companions[i].patterns);
    if (program == PROGRAM_NVCC) {
        const char *real = os_is_link(tool.value) ? os_real_path(tool.value) : NULL;
        struct strings paths = places_all(path_parent(real ? real : tool.value), "nvcc.profile|crt/*.stub");
        LIST_FOR_EACH(path, paths)
            add_part(survey, tool.key, path_name(*path), *path);
    }
    if (program == PROGRAM_COMPILER && vendor == VENDOR_MICROSOFT) {
        /* Under Wine it runs on this C library, with which it folds constants. */
        struct strings folders =
            msvc_folders(toolchain->local.sdk_root,
                         text_format("Redist/%s/ucrt/DLLs/x64 Redist/ucrt/DLLs/x64", toolchain->lock.sdk));
        const char *library = folders.count ? file_find_any_case(folders.items[0], "ucrtbase.dll") : NULL;
        if (library)
            add_part(survey, tool.key, "ucrtbase", library);
    }
}

static bool travels(const struct toolchain *toolchain, const char *path) {
    return path_inside(path, path_join(toolchain->directory, PORTABLE_FOLDER)) != NULL;
}

/* Of a Windows program, those in the toolchain's folders count. A program that travels with each action takes the
 * worker's libraries. */
static void add_imports(struct survey *survey, struct ini_entry tool, const struct search_path *system) {
    const struct toolchain *toolchain = &survey->toolchain;
    bool for_windows = text_ends_any_case(tool.value, ".exe") || text_ends_any_case(tool.value, ".dll");
    struct import_search search = {.path = for_windows ? (struct search_path){.for_windows = true} : *system,
                                   .first = folders_of(toolchain, tool.key, tool.value)};
    const char *real = for_windows ? NULL : os_real_path(tool.value);
    struct imports imports = imports_follow(real ? real : tool.value, &search);
    bool is_gcc = text_equal(toolchain->lock.compiler_family, "gcc");
    LIST_FOR_EACH(library, imports) {
        bool decides = for_windows || text_matches_any(library->name, compiler_libraries) ||
                       (is_gcc && text_matches_any(library->name, gcc_libraries));
        const char *path = library->path ? path_absolute(library->path) : NULL;
        if (decides && path && (travels(toolchain, path) || !travels(toolchain, tool.value)))
            add_part(survey, tool_of(tool.key), part_name(library->name), path);
    }
}

static void add_trees(struct survey *survey, const char *kind, struct strings folders) {
    LIST_FOR_EACH(folder, folders) {
        const char *own = path_inside(*folder, survey->toolchain.directory);
        if (!(own && toolchain_searched_folder(own)))
            survey_more_files(survey, kind, *folder);
    }
}

void parts_survey(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const struct ini *tools = &toolchain->local.tools;
    for (size_t i = 0, count = tools->count; i < count; i++)
        add_named_parts(survey, tools->items[i]);
    struct search_path system = OS_IS_WINDOWS ? (struct search_path){0} : loader_search_path(false);
    system.variable = (struct strings){0}; /* a build does not inherit it */
    for (size_t i = 0, count = tools->count; i < count; i++)
        add_imports(survey, tools->items[i], &system);

    const struct backend *backend = toolchain->settings.backend;
    if (backend->vendor == VENDOR_LLVM) /* the first of those folders is clang's own */
        add_trees(survey, TREE_COMPILER_LIBRARIES,
                  places_all(path_parent(toolchain->local.private_include.items[0]), "lib/*windows*"));
    struct strings runtime = msvc_runtime_folders(toolchain), uncovered = {0};
    LIST_FOR_EACH(folder, runtime)
        if (!strings_contain(toolchain->local.library, *folder))
            strings_add(&uncovered, *folder);
    add_trees(survey, TREE_RUNTIME, uncovered);
    if (toolchain->lock.cuda)
        add_trees(survey, TREE_CUDA_LIBRARIES, survey->cuda.toolkit->library);
}

/* vcwrap bundle: Windows programs, with every DLL that they need and Windows lacks. All is found and judged before any
 * file is written. */
#include "commands/commands.h"
#include "commands/zip/zip.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/imports.h"
#include "toolchains/find/libraries/origins.h"
#include "toolchains/find/msvc/runtime.h"
#include "toolchains/find/places.h"
#include "wrappers/record/locked.h"

/* NVIDIA's libraries that load others of their folder by name, where no import table shows it. */
static const struct {
    const char *library, *companions;
} companions[] = {
    {"cudnn64_*.dll", "cudnn_*.dll"},
    {"nvrtc64_*.dll", "nvrtc-builtins64_*.dll"},
};

struct bundle {
    struct import_search search; /* but for the folders of the file in hand */
    struct strings files;        /* each goes in under its own name */
    struct strings left_out;     /* names that the user's machine has to supply */
};

static void check_program(const char *path) {
    if (!file_exists(path))
        fail("%s is not a file; build it first, or give its path", path_native(path));
    struct bytes file = file_map(path);
    struct binary binary = binary_read(file);
    if (binary.format != BINARY_PE)
        fail("%s is not a Windows program or DLL; build it for Windows", path_native(path));
    if (binary.truncated)
        fail("%s is cut short; build it again", path_native(path));
    os_unmap(file);
}

/* Returns whether the file is new to the bundle. */
static bool add(struct bundle *bundle, const char *path) {
    LIST_FOR_EACH(file, bundle->files) {
        if (!text_equal_any_case(path_name(*file), path_name(path)))
            continue;
        if (!file_equals(*file, path))
            fail("%s and %s differ, and one folder cannot hold both; bundle their programs separately",
                 path_native(*file), path_native(path));
        return false;
    }
    strings_add(&bundle->files, path);
    return true;
}

static bool is_left_out(const struct bundle *bundle, const char *name) {
    enum library_origin origin = library_origin_of(name);
    return origin == ORIGIN_NVIDIA_DRIVER || origin == ORIGIN_GRAPHICS_DRIVER ||
           imports_are_unfollowed(&bundle->search, name);
}

static void check_library(const struct imported *library) {
    if (library_origin_of(library->name) == ORIGIN_DEBUG_RUNTIME)
        fail(
            "%s needs %s, Visual C++'s debug runtime, which may not be redistributed; build it with -c opt, /MD or /MT",
            library->chain, library->name);
    if (!library->path)
        fail("%s needs %s, which was not found%s%s; name its folder with --from, or give --without %s if your users "
             "have it",
             library->chain, library->name, library->misfit ? ": " : "", library->misfit ? library->misfit : "",
             library->name);
    if (text_matches(text_lower(library->path), "*/debug_nonredist/*"))
        fail("%s needs %s, which Microsoft keeps in debug_nonredist and may not be redistributed; build without it",
             library->chain, library->name);
}

static void add_needs(struct bundle *bundle, const char *program, bool in_python);

static void add_companions(struct bundle *bundle, const char *library, bool in_python) {
    for (size_t i = 0; i < COUNT_OF(companions); i++) {
        if (!text_matches(text_lower(path_name(library)), companions[i].library))
            continue;
        struct strings files = places_all(path_parent(library), companions[i].companions);
        LIST_FOR_EACH(file, files)
            if (!is_left_out(bundle, path_name(*file)) && add(bundle, *file))
                add_needs(bundle, *file, in_python);
    }
}

static void add_needs(struct bundle *bundle, const char *program, bool in_python) {
    struct import_search search = bundle->search;
    search.first = STRINGS(path_parent(program), path_parent(os_real_path(program)));
    strings_extend(&search.first, bundle->search.first);
    search.in_python = in_python;
    struct imports imports = imports_follow(program, &search);
    LIST_FOR_EACH(library, imports) {
        if (is_left_out(bundle, library->name)) {
            strings_add_new(&bundle->left_out, text_lower(library->name));
            continue;
        }
        check_library(library);
        if (add(bundle, library->path))
            add_companions(bundle, library->path, in_python);
    }
}

/* The files by name, so that the order of the arguments changes nothing. */
static struct strings in_order(struct strings files, struct strings *names) {
    LIST_FOR_EACH(file, files)
        strings_add(names, path_name(*file));
    strings_sort(names);
    struct strings ordered = {0};
    LIST_FOR_EACH(name, *names)
        LIST_FOR_EACH(file, files)
            if (text_equal(path_name(*file), *name))
                strings_add(&ordered, *file);
    return ordered;
}

/* Everything is copied before anything takes its place. Other files of the folder stay. */
static void write_folder(const char *out, struct strings names, struct strings files) {
    bool exists = directory_exists(out);
    const char *staged = file_stage(exists ? path_join(out, "bundle") : out);
    for (size_t i = 0; i < files.count; i++) {
        if (directory_exists(path_join(out, names.items[i])))
            fail("%s is a folder; remove it, or choose another --out", path_native(path_join(out, names.items[i])));
        file_copy_program(files.items[i], path_join(staged, names.items[i]));
    }
    if (!exists) {
        file_commit(staged, out);
        return;
    }
    LIST_FOR_EACH(name, names) {
        const char *earlier = file_find_any_case(out, *name);
        file_commit(path_join(staged, *name), earlier ? earlier : path_join(out, *name));
    }
}

static struct import_search choose_search(const struct cli_call *call, struct strings programs) {
    struct import_search search = {.path.for_windows = true, .unfollowed = cli_values(call, "--without")};
    /* Nothing is taken from Windows' own folders, though PATH names them. */
    struct search_path usual = loader_search_path(true);
    LIST_FOR_EACH(folder, usual.variable)
        if (!file_is_among(*folder, usual.system))
            strings_add(&search.path.variable, *folder);
    LIST_FOR_EACH(program, programs)
        strings_add(&search.first, path_parent(*program));
    struct strings named = cli_values(call, "--from");
    LIST_FOR_EACH(folder, named) {
        if (!directory_exists(*folder))
            fail("--from names %s, which is not a folder", path_native(*folder));
        strings_add(&search.first, *folder);
    }
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    locked_check_runtime(&toolchain);
    strings_extend(&search.first, msvc_runtime_folders(&toolchain));
    return search;
}

static int run(const struct cli_call *call) {
    if (!cli_has(call, "--out"))
        fail_usage("bundle needs a place to write to; add --out FOLDER or --out FILE.zip");
    const char *out = path_absolute(cli_value(call, "--out"));
    bool is_zip = text_ends_any_case(out, ".zip");
    if (is_zip ? directory_exists(out) : file_exists(out))
        fail("%s is a %s; give --out a folder, or a file that ends in .zip", path_native(out),
             is_zip ? "folder" : "file");
    struct strings programs = strings_tail(call->operands, 1);
    struct bundle bundle = {.search = choose_search(call, programs)};
    LIST_FOR_EACH(program, programs) {
        check_program(*program);
        add(&bundle, *program);
    }
    LIST_FOR_EACH(program, programs)
        add_needs(&bundle, *program, text_ends_any_case(*program, ".pyd"));

    struct strings names = {0}, files = in_order(bundle.files, &names);
    (is_zip ? zip_create_of_programs : write_folder)(out, names, files);
    print("Wrote %s\n", path_native(out));
    for (size_t i = 0; i < files.count; i++)
        print("  %-28s from %s\n", names.items[i], path_native(path_parent(path_absolute(files.items[i]))));
    if (bundle.left_out.count)
        print("The machine that runs it must have %s.\n", strings_join(bundle.left_out, ", "));
    return 0;
}

static const struct cli_flag flags[] = {
    {"--out", "FOLDER|FILE.zip", "Where to write. A folder's other files stay"},
    {"--from", "FOLDER", "Also look for DLLs there; may repeat"},
    {"--without", "DLL", "Leave out a DLL that your users have; * stands for any text; may repeat"},
    {0},
};

const struct cli_command bundle_command = {
    .name = "bundle",
    .usage = "DIR PROGRAM... --out FOLDER|FILE.zip",
    .summary = "Gather Windows programs with every DLL that they need and Windows lacks",
    .details = "DLLs are taken from the programs' folders, --from, the toolchain, and then PATH (on Linux, WINEPATH).\n"
               "Name a DLL that is loaded with LoadLibrary as a PROGRAM too.",
    .flags = flags,
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};

#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/libraries/imports.h"
#include "toolchains/find/msvc/runtime.h"
#include "wrappers/record/locked.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/needs.h"
#include "wrappers/wine/protocol.h"
#include "wrappers/wine/setup.h"
#include "wrappers/wine/sources.h"
#include "wrappers/wine/wine.h"

static const unsigned windows_missing_dll = 0xC0000135;

static const char *find_program(const struct toolchain *toolchain, const char *name) {
    if (file_exists(name))
        return path_absolute(name);
    if (file_exists(text_concat(name, ".exe")))
        return path_absolute(text_concat(name, ".exe"));
    bool is_bare = text_equal(path_name(name), name);
    const char *found = is_bare ? file_find_program(name) : NULL;
    if (!found && is_bare && text_ends_any_case(name, ".exe"))
        found = wine_setup_program(toolchain, name);
    if (!found)
        fail("there is no program %s; build it first, or give its path", path_native(name));
    return found;
}

/* "NAME=first;what the variable `inherited` holds". */
static const char *search_path(const char *name, const char *first, const char *separator, const char *inherited) {
    const char *rest = os_variable(inherited);
    return text_format("%s=%s%s%s", name, first, rest ? separator : "", rest ? rest : "");
}

/* Under a long label, Bazel's paths pass Windows' limit. */
static const char *within_reach(struct launcher *launcher, const char *path) {
    if (!wine_drives_can_name(path) && !path_inside(path, launcher->host_directory))
        launcher_add_drive(launcher, directory_exists(path) ? path : path_parent(path));
    return launcher_to_tool(launcher, path);
}

/* Windows finds /a/b on the current drive, but GoogleTest takes it as relative, and misplaces its report. */
static const char *with_drive(struct launcher *launcher, const char *text, struct strings prefixes) {
    LIST_FOR_EACH(prefix, prefixes) {
        const char *path = text_after(text, *prefix);
        if (path && *path == '/')
            return text_concat(*prefix, within_reach(launcher, path));
    }
    return text;
}

static void give_paths_drives(struct launcher *launcher, struct os_command *command) {
    struct strings names = STRINGS("GTEST_OUTPUT", "GTEST_TMP_DIR", "RUNFILES_DIR", "TEST_SRCDIR", "TEST_TMPDIR",
                                   "TEST_UNDECLARED_OUTPUTS_DIR", "XML_OUTPUT_FILE");
    LIST_FOR_EACH(name, names) {
        const char *value = os_variable(*name);
        if (value)
            strings_add(&command->environment,
                        text_format("%s=%s", *name, with_drive(launcher, value, STRINGS("", "xml:", "json:"))));
    }
    LIST_FOR_EACH(word, command->argv)
        *word = with_drive(launcher, *word, STRINGS("--gtest_output=xml:", "--gtest_output=json:"));
}

/* A PDB lies beside the real file, of which Bazel's runfiles have only a link. */
static void add_symbol_path(struct launcher *launcher, struct os_command *command, struct strings files) {
    struct strings folders = {0};
    LIST_FOR_EACH(file, files)
        if (os_is_link(*file))
            strings_add_new(&folders, within_reach(launcher, path_parent(os_real_path(*file))));
    if (folders.count)
        strings_add(&command->environment,
                    search_path("_NT_SYMBOL_PATH", strings_join(folders, ";"), ";", "_NT_SYMBOL_PATH"));
}

static void prepare_wine(struct launcher *launcher, struct os_command *command, struct strings runtime) {
    const char *program = command->argv.items[0];
    struct strings folders = text_split(os_variable("WINEPATH"), ";");
    give_paths_drives(launcher, command);
    within_reach(launcher, program);
    LIST_FOR_EACH(folder, folders)
        *folder = wine_to_host(*folder);
    strings_extend(&folders, runtime);
    struct wine_needs needs = wine_needs_of(program, folders);
    add_symbol_path(launcher, command, needs.files);
    launcher->is_program = true;
    launcher->start = needs.services ? START_FULL : START_LIGHT;
    launcher->debug_runtime = needs.debug_runtime;
    if (launcher->toolchain)
        launcher->libraries = msvc_runtime_files(launcher->toolchain);
}

/* The words before the program's. */
static struct strings debugger_words(const struct launcher *launcher) {
    if (OS_IS_WINDOWS)
        fail_usage("--debug is for Linux; on Windows, run `devenv /debugexe PROGRAM`");
    const char *debugger = launcher->wine ? wine_setup_program(launcher->toolchain, WINE_DEBUGGER) : NULL;
    if (debugger)
        return STRINGS(debugger, "--");
    if (!launcher->wine && (debugger = file_find_program("gdb")))
        return STRINGS(debugger, "--quiet", "--args");
    fail("there is no debugger; install %s", launcher->wine ? "Wine, with its winedbg" : "gdb");
}

static void start_in_debugger(struct launcher *launcher, struct os_command *command) {
    const char *program = command->argv.items[0];
    struct strings words = debugger_words(launcher);
    strings_add(&words, launcher_to_tool(launcher, program));
    strings_extend(&words, strings_tail(command->argv, 1));
    command->argv = words;
    if (launcher->wine)
        strings_add(&command->environment,
                    text_concat(SOURCE_ROOTS_VARIABLE "=",
                                launcher_to_tool_list(launcher, wine_source_roots(launcher, os_real_path(program)))));
}

static void name_missing_dlls(const char *program, struct strings runtime) {
    struct import_search search = {loader_search_path(true), STRINGS(path_parent(program)), .last = runtime};
    struct imports imports = imports_follow(program, &search);
    LIST_FOR_EACH(library, imports)
        if (!library->path && !library->late)
            warn("%s needs %s, which was not found", library->chain, library->name);
}

static int run(const struct cli_call *call) {
    struct strings argv = strings_tail(call->operands, 1);
    argv = strings_from(argv.items, argv.count);
    strings_extend(&argv, call->rest);
    if (!argv.count)
        fail_usage("no program given; usage: vcwrap run %s", run_command.usage);
    bool has_directory = !text_equal(call->operands.items[0], "-");
    struct toolchain toolchain = has_directory ? toolchain_open(call->operands.items[0]) : (struct toolchain){0};
    const struct toolchain *chosen = has_directory ? &toolchain : NULL;
    if (chosen)
        locked_check_runtime(chosen);
    bool is_python = toolchain.local.python && text_among(argv.items[0], "python python.exe");
    const char *program = argv.items[0] = find_program(chosen, is_python ? toolchain.local.python : argv.items[0]);
    struct strings runtime = has_directory ? msvc_runtime_folders(&toolchain) : (struct strings){0};
    strings_extend(&runtime, toolchain.local.python_folders);
    struct launcher *launcher = launcher_for_program(chosen, program, VIEW_REAL);
    struct os_command command = {.argv = argv};
    if (launcher->wine)
        prepare_wine(launcher, &command, runtime);
    if (cli_has(call, "--debug"))
        start_in_debugger(launcher, &command);

    if (!OS_IS_WINDOWS && !launcher->wine) {
        if (toolchain.local.runtime.count)
            command.environment = STRINGS(
                search_path("LD_LIBRARY_PATH", strings_join(toolchain.local.runtime, ":"), ":", "LD_LIBRARY_PATH"));
        os_become(&command);
        fail("cannot run %s: %s", program, os_error());
    }
    if (runtime.count)
        strings_add(&command.environment, search_path("PATH", launcher_to_tool_list(launcher, runtime), ";",
                                                      launcher->wine ? "WINEPATH" : "PATH"));
    struct os_result result = launcher_run(launcher, command);
    if (!result.started)
        fail("cannot run %s: %s", path_native(program), os_error());
    if ((result.status & 0xFF) == (windows_missing_dll & 0xFF) && file_exists(program)) /* Linux keeps only that byte */
        name_missing_dlls(program, runtime);
    os_exit_like(result);
}

const struct cli_command run_command = {
    .name = "run",
    .usage = "DIR [--debug] -- PROGRAM [ARGS...]",
    .summary = "Run a built program on this host, under Wine if need be",
    .details = "The toolchain's runtime libraries are on the program's search path. Its streams and status are its "
               "own.\nvcwrap.bazelrc gives this command to Bazel as --run_under. With - for DIR, no toolchain is used.",
    .flags =
        (const struct cli_flag[]){
            {"--debug", NULL, "Start it under a debugger: Wine's winedbg, or gdb for a Linux program"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 2,
    .takes_rest = true,
    .run = run,
};

#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/msvc/runtime.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/needs.h"
#include "wrappers/wine/wine.h"

/* The low byte of STATUS_DLL_NOT_FOUND, which is all of it that reaches Linux. */
enum { WINE_MISSING_DLL = 0x35 };
static const unsigned windows_missing_dll = 0xC0000135;

static const char *find_program(const char *name) {
    if (file_exists(name))
        return path_absolute(name);
    if (file_exists(text_concat(name, ".exe")))
        return path_absolute(text_concat(name, ".exe"));
    const char *found = text_equal(path_name(name), name) ? file_find_program(name) : NULL;
    if (!found)
        fail("there is no program %s; build it first, or give its path", path_native(name));
    return found;
}

/* "NAME=first;what the variable `inherited` holds". */
static const char *search_path(const char *name, const char *first, const char *separator, const char *inherited) {
    const char *rest = os_variable(inherited);
    return text_format("%s=%s%s%s", name, first, rest ? separator : "", rest ? rest : "");
}

/* Paths that Bazel gives a test. Without a drive, GoogleTest takes them as relative, and misplaces its report. */
static const char *const test_path_variables[] = {
    "GTEST_TMP_DIR", "RUNFILES_DIR", "TEST_SRCDIR", "TEST_TMPDIR", "TEST_UNDECLARED_OUTPUTS_DIR", "XML_OUTPUT_FILE",
};

/* Under a long label, Bazel's paths pass Windows' limit. */
static const char *within_reach(struct launcher *launcher, const char *path) {
    if (!wine_drives_can_name(path) && !path_inside(path, launcher->host_directory))
        launcher_add_drive(launcher, directory_exists(path) ? path : path_parent(path));
    return launcher_to_tool(launcher, path);
}

static struct strings prepare_wine(struct launcher *launcher, const char *program, struct strings runtime) {
    struct strings environment = {0}, folders = text_split(os_variable("WINEPATH") ? os_variable("WINEPATH") : "", ";");
    for (size_t i = 0; i < COUNT_OF(test_path_variables); i++) {
        const char *value = os_variable(test_path_variables[i]);
        if (value && value[0] == '/')
            strings_add(&environment, text_format("%s=%s", test_path_variables[i], within_reach(launcher, value)));
    }
    within_reach(launcher, program);
    LIST_FOR_EACH(folder, folders)
        *folder = wine_to_host(*folder);
    strings_extend(&folders, runtime);
    struct wine_needs needs = wine_needs_of(program, folders);
    launcher->is_program = true;
    launcher->start = needs.services ? START_FULL : START_LIGHT;
    launcher->debug_runtime = needs.debug_runtime;
    if (launcher->toolchain)
        launcher->libraries = msvc_runtime_files(launcher->toolchain);
    return environment;
}

static int run(const struct cli_call *call) {
    struct strings argv = strings_tail(call->operands, 1);
    argv = strings_from(argv.items, argv.count);
    strings_extend(&argv, call->rest);
    if (!argv.count)
        fail_usage("no program given; usage: vcwrap run %s", run_command.usage);
    bool has_directory = !text_equal(call->operands.items[0], "-");
    struct toolchain toolchain = has_directory ? toolchain_open(call->operands.items[0]) : (struct toolchain){0};
    bool is_python = toolchain.local.python && text_among(argv.items[0], "python python.exe");
    const char *program = argv.items[0] = find_program(is_python ? toolchain.local.python : argv.items[0]);
    struct strings runtime = has_directory ? msvc_runtime_folders(&toolchain) : (struct strings){0};
    strings_extend(&runtime, toolchain.local.python_folders);
    struct launcher *launcher = launcher_for_program(has_directory ? &toolchain : NULL, program, VIEW_REAL);
    struct os_command command = {.argv = argv};

    if (!OS_IS_WINDOWS && !launcher->wine) {
        if (toolchain.local.runtime.count)
            command.environment = STRINGS(
                search_path("LD_LIBRARY_PATH", strings_join(toolchain.local.runtime, ":"), ":", "LD_LIBRARY_PATH"));
        os_become(&command);
        fail("cannot run %s: %s", program, os_error());
    }
    if (launcher->wine)
        command.environment = prepare_wine(launcher, program, runtime);
    if (runtime.count)
        strings_add(&command.environment, search_path("PATH", launcher_to_tool_list(launcher, runtime), ";",
                                                      launcher->wine ? "WINEPATH" : "PATH"));
    struct os_result result = launcher_run(launcher, command);
    if (!result.started)
        fail("cannot run %s: %s", path_native(program), os_error());
    if (launcher->wine ? result.status == WINE_MISSING_DLL : (unsigned)result.status == windows_missing_dll)
        warn("%s ended with the status that a missing DLL gives; `vcwrap doctor --program` names the DLL",
             path_native(program));
    os_exit_like(result);
}

const struct cli_command run_command = {
    .name = "run",
    .usage = "DIR -- PROGRAM [ARGS...]",
    .summary = "Run a built program on this host, under Wine if need be",
    .details = "The toolchain's runtime libraries are on the program's search path. Its streams and status are its "
               "own.\nvcwrap.bazelrc gives this command to Bazel as --run_under. With - for DIR, no toolchain is used.",
    .least_operands = 1,
    .most_operands = 2,
    .takes_rest = true,
    .run = run,
};

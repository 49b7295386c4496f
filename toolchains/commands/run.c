#include "toolchains/commands/commands.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/run/launcher.h"
#include "wrappers/run/wine/wine.h"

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

static void add_test_paths(struct strings *environment) {
    for (size_t i = 0; i < COUNT_OF(test_path_variables); i++) {
        const char *value = os_variable(test_path_variables[i]);
        if (value && value[0] == '/')
            strings_add(environment, text_format("%s=%s", test_path_variables[i], wine_to_windows(value)));
    }
}

static int run(const struct cli_call *call) {
    struct strings argv = strings_tail(call->operands, 1);
    argv = strings_from(argv.items, argv.count);
    strings_extend(&argv, call->rest);
    if (!argv.count)
        fail_usage("no program given; usage: vcwrap run %s", run_command.usage);
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    const char *program = argv.items[0] = find_program(argv.items[0]);
    struct strings runtime = toolchain.local.runtime;
    struct os_command command = {.argv = argv};

    if (!OS_IS_WINDOWS && !wine_is_needed(program)) {
        if (runtime.count)
            command.environment =
                STRINGS(search_path("LD_LIBRARY_PATH", strings_join(runtime, ":"), ":", "LD_LIBRARY_PATH"));
        os_become(&command);
        fail("cannot run %s: %s", program, os_error());
    }
    if (runtime.count)
        command.environment =
            STRINGS(search_path("PATH", wine_to_windows_list(runtime), ";", OS_IS_WINDOWS ? "PATH" : "WINEPATH"));
    if (!OS_IS_WINDOWS)
        add_test_paths(&command.environment);
    struct launcher *launcher = launcher_for_program(&toolchain, program, VIEW_REAL);
    launcher->is_program = true;
    launcher->start = START_FULL;
    struct os_result result = launcher_run(launcher, command);
    if (!result.started)
        fail("cannot run %s: %s", path_native(program), os_error());
    if (OS_IS_WINDOWS ? (unsigned)result.status == windows_missing_dll : result.status == WINE_MISSING_DLL)
        warn("%s ended with the status that a missing DLL gives; `vcwrap doctor --program` names the DLL",
             path_native(program));
    os_exit_like(result);
}

const struct cli_command run_command = {
    .name = "run",
    .usage = "DIR -- PROGRAM [ARGS...]",
    .summary = "Run a built program on this host, under Wine if need be",
    .details = "The toolchain's runtime libraries are on the program's search path. Its streams and status are its "
               "own.\nvcwrap.bazelrc gives this command to Bazel as --run_under.",
    .least_operands = 1,
    .most_operands = 2,
    .takes_rest = true,
    .run = run,
};

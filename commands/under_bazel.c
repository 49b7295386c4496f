#include "commands/under_bazel.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

/* Whether it is one of running.bzl's files that both Windows and a shell can run: a script's launcher, or a test. */
static bool is_for_shell(const char *program) {
    struct bytes start = os_read_file(program, strlen("MZ=;"));
    return !OS_IS_WINDOWS && !os_variable("VCWRAP_LAUNCHER") &&
           (bytes_equal(start, bytes_of_text("MZ=;")) || text_ends(program, ".wine.cmd"));
}

/* From EXECROOT/bazel-out/CONFIGURATION/bin/REPOSITORY/programs/vcwrap.exe, which on Windows is a copy. */
static const char *original_of(const char *copy) {
    const char *outputs = copy;
    while (!text_equal(path_name(path_parent(path_parent(outputs))), "bazel-out"))
        if (text_equal(outputs, path_parent(outputs)))
            return copy;
        else
            outputs = path_parent(outputs);
    const char *root = path_parent(path_parent(path_parent(outputs)));
    const char *repository = path_inside(path_parent(path_parent(copy)), outputs);
    return repository ? path_join(path_join(root, repository), "bin/vcwrap" OS_PROGRAM_SUFFIX) : copy;
}

void under_bazel_leave_runfiles(struct strings arguments) {
    const char *folder = os_variable("BUILD_WORKING_DIRECTORY");
    if (!folder || !arguments.count ||
        !text_equal(path_name(path_parent(path_absolute(arguments.items[0]))), "programs"))
        return;
    struct os_command command = {
        .argv = STRINGS(original_of(os_executable())),
        .environment = STRINGS("BUILD_WORKING_DIRECTORY"),
        .directory = folder,
    };
    strings_extend(&command.argv, strings_tail(arguments, 1));
    os_become(&command);
    fail("cannot run %s in %s: %s", path_native(command.argv.items[0]), path_native(folder), os_error());
}

struct strings under_bazel_command(struct strings command) {
    if (!command.count)
        return command;
    const char *program = command.items[0], *runfiles = os_variable("TEST_SRCDIR");
    /* Bazel names a test by its place in the tree of runfiles, which on Windows it leaves empty. */
    if (!file_exists(program) && runfiles &&
        text_equal(path_name(runfiles), text_concat(path_name(program), ".runfiles")))
        program = path_with_suffix(runfiles, "");
    struct strings result = is_for_shell(program) ? STRINGS("/bin/bash", program) : STRINGS(program);
    strings_extend(&result, strings_tail(command, 1));
    return result;
}

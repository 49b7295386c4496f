#include "commands/commands.h"

#include "support/base/text.h"
#include "wrappers/record/version.h"

const struct cli_command *const commands[] = {
    &init_command,
    &fetch_command,
    &tensorflow_command,
    &list_command,
    &doctor_command,
    &explain_command,
    &verify_command,
    &diff_command,
    &overlay_command,
    &alias_command,
    &bundle_command,
    &zip_command,
    &run_command,
    &launch_command,
    &compile_commands_command,
    &flags_command,
    &completion_command,
    &manual_command,
    NULL,
};

static void print_help(void) {
    print("vcwrap stands between Bazel and cl.exe, clang or nvcc.\n\nUsage: vcwrap COMMAND [ARGUMENTS]\n\n");
    for (const struct cli_command *const *command = commands; *command; command++)
        print("  %-17s %s\n", (*command)->name, (*command)->summary);
    print("\nStart with `vcwrap init DIR`. `vcwrap COMMAND --help` describes a command, and `vcwrap --version` prints "
          "the version.\n");
}

int commands_run(struct strings arguments) {
    if (!arguments.count)
        fail_usage("no command given; `vcwrap --help` lists them");
    const char *name = arguments.items[0];
    if (text_equal(name, "help") && arguments.count > 1)
        return commands_run(STRINGS(arguments.items[1], "--help"));
    if (text_among(name, "--help -h help /?")) {
        print_help();
        return 0;
    }
    if (text_among(name, "--version version")) {
        print("vcwrap " VCWRAP_VERSION "\n");
        return 0;
    }
    struct strings names = STRINGS("--help", "--version");
    for (const struct cli_command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return cli_run(*command, strings_tail(arguments, 1));
        strings_add(&names, (*command)->name);
    }
    fail_usage("unknown command \"%s\"; the nearest is %s, and `vcwrap --help` lists them all", name,
               text_nearest(name, names));
}

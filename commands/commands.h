/* The commands of `vcwrap`. */
#pragma once
#include "support/base/cli.h"

/* Ends with NULL. */
extern const struct cli_command *const commands[];

/* Runs the command that the arguments after the program's name ask for. Returns the exit status. */
int commands_run(struct strings arguments);

/* Runs `init` on a directory again, with no flags. Prints nothing but warnings. */
void init_renew(const char *directory);

extern const struct cli_command alias_command, bundle_command, compile_commands_command, completion_command,
    diff_command, doctor_command, explain_command, fetch_command, flags_command, init_command, launch_command,
    list_command, manual_command, overlay_command, run_command, tensorflow_command, verify_command, zip_command;

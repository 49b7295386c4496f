/* What this program does differently when Bazel starts it as one of a repository's targets. */
#pragma once
#include "support/base/strings.h"

/* `bazel run` starts DIR's program from a tree of runfiles. If it did, this process becomes DIR/bin/vcwrap, in the
 * folder where the user typed the command. */
void under_bazel_leave_runfiles(struct strings arguments);

/* The command that --run_under should run for the one that Bazel gave it. */
struct strings under_bazel_command(struct strings command);

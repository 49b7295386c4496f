/* Runs Windows programs on Linux. Wine's processes exit with 0 when their server dies, so each vcwrap process has a
 * prefix and a server of its own, and a success counts only if that server still answers afterwards. They are started
 * on first use, and end with this process, along with every daemon that the programs left.
 *
 * Nothing here translates arguments. Values of variables are given as the Windows program is to see them; that holds
 * for PATH (which follows Wine's own folders), TMP and TEMP too. On Windows, all of it runs the program directly. */
#pragma once
#include "wrappers/base/capture.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

/* The folder of the wrapper directory that keeps what Wine takes seconds to make. */
#define WINE_FOLDER "wine"

/* The recorded path "wine", else one on PATH or in a usual place, else NULL. `toolchain` may be NULL, here and below.
 */
const char *wine_find(const struct toolchain *toolchain);

/* Whether `program` is a Windows program and this host is not Windows. */
bool wine_is_needed(const char *program);

/* Makes a step, whose argv[0] is this host's path of a Windows program, run under Wine. Call it once the step is
 * complete: it puts wine before argv[0] (its hooks see that), and wraps the hooks and their context. */
void wine_step(const struct toolchain *toolchain, struct step *step);

/* os_run() and capture_command() for such a program. */
struct os_result wine_run(const struct toolchain *toolchain, struct os_command command);
struct capture wine_capture(const struct toolchain *toolchain, struct os_command command);

/* Paths, as text alone. "/a/b" is "Z:\a\b"; a relative path only changes its slashes. */
const char *wine_to_windows(const char *path);
/* The same for each, joined by ";". */
const char *wine_to_windows_list(struct strings paths);
/* The reverse. Letter case stays as the program spelled it: see file_find_any_case(). */
const char *wine_to_host(const char *path);

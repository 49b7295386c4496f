/* How Microsoft's tools, and nvcc.exe with them, are run: directly on Windows, through Wine on Linux. */
#pragma once
#include "wrappers/base/capture.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

/* A path of this host as the tools must be given it. Only an absolute path on Linux changes. */
const char *msvc_host_path(const char *path);

/* The folders for INCLUDE: the toolkit's view, then the toolchain's. */
struct strings msvc_host_includes(const struct toolchain *toolchain);

/* INCLUDE, which starts with `includes`, then LIB, PATH and VSLANG. PATH starts with the real cl's folder. */
struct strings msvc_host_environment(const struct toolchain *toolchain, struct strings includes);

/* Call last on a step whose argv[0] is this host's path of the tool. Puts that environment before the step's own, and
 * on Linux sends the step and its response file through Wine. msvc_output.h has the hooks that tidy what it prints. */
void msvc_host_step(const struct toolchain *toolchain, struct step *step, struct strings includes);

/* Asks a tool something, in that environment. `directory` may be NULL. */
struct capture msvc_host_capture(const struct toolchain *toolchain, struct strings argv, const char *directory);

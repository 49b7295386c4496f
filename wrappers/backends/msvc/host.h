/* The environment and the launcher that Microsoft's tools, and nvcc.exe with them, are run with. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* The folders for INCLUDE: the toolkit's view, then the toolchain's. */
struct strings msvc_host_includes(const struct toolchain *toolchain);

/* INCLUDE, which has `includes` and the caller's own folders, then LIB, PATH and VSLANG. PATH starts with the real cl's
 * folder. */
struct strings msvc_host_environment(const struct toolchain *toolchain, struct strings includes);

/* nvcc.exe records the working directory in ways that no flag changes. */
struct launcher *msvc_host_nvcc_launcher(const struct toolchain *toolchain);

/* Whether Bazel made this call, so that only its declared outputs will be kept. `invocation` may be NULL. */
bool msvc_host_is_bazel(const struct invocation *invocation);

/* Gives a step the launcher, and puts that environment before its own. */
void msvc_host_step(const struct launcher *launcher, struct step *step, struct strings includes);

/* Asks a tool something, in that environment. `directory` may be NULL. */
struct capture msvc_host_capture(const struct toolchain *toolchain, struct strings argv, const char *directory);

/* The compiler behind nvcc: which one, and what it gets. */
#include "wrappers/backends/msvc/host.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/native/native.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

/* nvcc.exe knows no compiler but a cl.exe in a Visual C++ tree, so clang-cl is reached through the wrapper's. */
#define OWN_CL "VC/bin/amd64/cl.exe"

static const char *choose_compiler(const struct nvcc_call *call) {
    if (!call->windows)
        return call->asked.mode == MODE_LINK ? native_cpp_driver(call->toolchain)
                                             : toolchain_tool(call->toolchain, PROGRAM_COMPILER);
    if (call->toolchain->settings.backend->launch == LAUNCH_WINDOWS)
        return toolchain_tool(call->toolchain, PROGRAM_COMPILER);
    if (call->launcher->wine)
        fail("nvcc.exe cannot start this host's clang-cl; run `vcwrap init` with --backend msvc or --backend mingw");
    return path_join(call->toolchain->local_directory, OWN_CL);
}

/* nvcc.exe runs the first cl.exe on PATH, and stops if -ccbin names another. Its own vcvars64.bat would undo INCLUDE.
 */
static void add_windows_environment(struct nvcc_call *call, const char *compiler) {
    const char *folder = text_ends_any_case(compiler, ".exe") ? path_parent(compiler) : compiler;
    folder = path_with_backslashes(nvcc_path(call, path_absolute(folder)));
    call->environment = msvc_host_environment(call->toolchain, call->toolchain->local.include);
    LIST_FOR_EACH(variable, call->environment) {
        const char *path = text_after(*variable, "PATH=");
        if (path && strpbrk(compiler, "/\\") && !text_after(path, text_concat(folder, ";")) &&
            !text_equal(path, folder))
            *variable = text_format("PATH=%s;%s", folder, path);
    }
    if (nvcc_has_flag(call, "--use-local-env") && !nvcc_find(&call->asked, "--use-local-env") &&
        !nvcc_find(&call->asked, "--force-cl-env-setup"))
        NVCC_ADD(call, "--use-local-env");
}

static void lift_version_checks(struct nvcc_call *call) {
    if (!call->toolchain->settings.allow_unsupported)
        return;
    if (nvcc_has_flag(call, "--allow-unsupported-compiler") && !nvcc_find(&call->asked, "--allow-unsupported-compiler"))
        NVCC_ADD(call, "-allow-unsupported-compiler");
    if (call->windows)
        NVCC_ADD(call, "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH");
}

void nvcc_add_host(struct nvcc_call *call) {
    const struct argument *given = nvcc_find(&call->asked, "--compiler-bindir");
    const char *compiler = given ? given->value : choose_compiler(call);
    if (call->windows)
        add_windows_environment(call,
                                given && call->launcher->wine ? launcher_to_host(call->launcher, compiler) : compiler);
    else
        strings_add(&call->environment, native_search_path(call->toolchain));
    /* clang-cl is reached through the wrapper, which adds its own flags. */
    if (!given && call->toolchain->settings.backend->vendor != VENDOR_LLVM)
        nvcc_take(call, &call->host_flags,
                  nvcc_for_host(call, planner_of(call->toolchain)->compiler_flags(call->toolchain, call->invocation)));
    if (!given)
        NVCC_ADD(call, "-ccbin", nvcc_path(call, compiler));
    lift_version_checks(call);
    /* Only an -I comes before the toolkit's own headers, which nvcc adds by itself. */
    struct strings directories = toolchain_cuda_includes(call->toolchain);
    for (size_t i = 0; i < directories.count; i++)
        nvcc_take(call, &call->own, nvcc_for_include(call, directories.items[i], i > 0 && !call->windows));
}

/* The compiler behind nvcc: which one, and what it gets. */
#include "wrappers/backends/msvc/host.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/layout.h"
#include "wrappers/backends/cuda/quoting.h"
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

static struct strings words_in(const char *variable) {
    return text_split(os_variable(variable), " \t\"");
}

static void add_host_words(struct strings *words, struct arguments arguments) {
    LIST_FOR_EACH(argument, arguments) {
        if (argument_is(argument, DIALECT_NVCC, "--compiler-options"))
            strings_extend(words, nvcc_split_tool_arguments(argument->value));
        else if (argument->role == ROLE_UNKNOWN)
            strings_extend(words, argument->words);
    }
}

/* All that the host compiler gets beside nvcc's own, in order. The wrapper for cl has already read cl's variables. */
static struct strings host_words(const struct nvcc_call *call) {
    bool has_variables = call->windows && !text_equal(call->invocation->name, "cl");
    struct strings words = has_variables ? words_in("CL") : (struct strings){0};
    add_host_words(&words, nvcc_arguments(words_in("NVCC_PREPEND_FLAGS")));
    add_host_words(&words, nvcc_command(call));
    add_host_words(&words, nvcc_arguments(words_in("NVCC_APPEND_FLAGS")));
    if (has_variables)
        strings_extend(&words, words_in("_CL_"));
    return words;
}

/* rules_cuda names no standard, so nvcc.exe would take cl's C++14, which CUDA 13's own Thrust and CUB refuse. */
static void add_standard(struct nvcc_call *call, struct strings for_host) {
    bool is_named = invocation_last(&call->asked, ROLE_STANDARD);
    LIST_FOR_EACH(word, for_host)
        is_named |= text_after(*word, "/std:") || text_after(*word, "-std:");
    if (!is_named && call->windows && nvcc_is_at_least(call, "13.0") && policy_translates(call->toolchain) &&
        nvcc_names_own_wrapper(call))
        NVCC_ADD(call, "-std=c++17");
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
    if (nvcc_compiles_cuda(call)) {
        struct strings for_host = host_words(call);
        nvcc_take(call, &call->own, layout_for_device(for_host, call->windows));
        add_standard(call, for_host);
    }
    /* The object of a device link needs no C runtime of its own, and callers seldom say which one the program has. */
    if (call->windows && nvcc_find(&call->asked, "--device-link"))
        NVCC_ADD(call, "-Xcompiler=/Zl");
    /* Only an -I comes before the toolkit's own headers, which nvcc adds by itself. */
    struct strings directories = toolchain_cuda_includes(call->toolchain);
    for (size_t i = 0; i < directories.count; i++)
        nvcc_take(call, &call->own, nvcc_for_include(call, directories.items[i], i > 0 && !call->windows));
}

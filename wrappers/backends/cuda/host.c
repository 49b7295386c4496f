/* The compiler behind nvcc: which one, what it gets, and what changes when it is the wrapper itself. */
#include "wrappers/backends/cuda/host.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/cuda.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/native/native.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

/* nvcc.exe knows no compiler but a cl.exe in a Visual C++ tree, so clang-cl is reached through the wrapper's. */
#define OWN_CL "VC/bin/amd64/cl.exe"

/* What makes clang-cl pass for cl. Without the last, it removes the registration of the kernels. */
static const char clang_as_cl[] = "-U__clang__ /clang:-fuse-line-directives /clang:-fkeep-persistent-storage-variables";

bool host_is_called_by_nvcc(const struct invocation *invocation) {
    if (!invocation_compiles(invocation))
        return false;
    LIST_FOR_EACH(input, invocation->inputs) {
        if (text_ends(*input, ".cudafe1.cpp") || text_after(path_name(*input), "tmpxft_"))
            return true;
    }
    /* A caller may define these too, for an editor; but then its language is CUDA, or it makes an object. */
    bool is_pass = invocation->mode == MODE_PREPROCESS ||
                   (invocation->inputs.count && text_ends(invocation->inputs.items[0], "link.stub"));
    LIST_FOR_EACH(argument, *invocation) {
        if (is_pass && argument->role == ROLE_DEFINE && text_after(argument->value, "__CUDACC_VER_MAJOR__="))
            return true;
    }
    return false;
}

static void insert_first(struct invocation *invocation, struct strings words, const char *reason) {
    struct argument argument = {
        .words = words, .output = words, .value = "", .reason = reason, .dialect = DIALECT_CROSSTOOL};
    LIST_ADD(invocation, argument);
    memmove(invocation->items + 1, invocation->items, (invocation->count - 1) * sizeof argument);
    invocation->items[0] = argument;
}

void host_plan_for_nvcc(const struct toolchain *toolchain, const struct planner *host, struct invocation *invocation,
                        struct plan *plan) {
    const struct backend *backend = toolchain->settings.backend;
    if (backend->cuda == CUDA_BY_CLANG)
        fail("nvcc and MinGW would disagree on the layout of types; compile with `cl -x cuda` instead of nvcc");
    invocation->is_cuda = false;
    invocation->is_for_nvcc = true;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_LANGUAGE && text_among(argument->value, "cuda cu")) {
            argument_drop(argument, "nvcc is already at work");
            invocation->language = "c++";
        }
    }
    if (backend->vendor == VENDOR_LLVM)
        insert_first(invocation, text_split(clang_as_cl, " "), "nvcc needs clang-cl to behave like cl");
    host->plan(toolchain, invocation, plan);
}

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
        strings_add(&call->words, "--use-local-env");
}

static void lift_version_checks(struct nvcc_call *call) {
    if (!call->toolchain->settings.allow_unsupported)
        return;
    if (nvcc_has_flag(call, "--allow-unsupported-compiler") && !nvcc_find(&call->asked, "--allow-unsupported-compiler"))
        strings_add(&call->words, "-allow-unsupported-compiler");
    if (call->windows)
        strings_add(&call->words, "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH");
}

/* The back end's flags go first, so that the caller's override them. */
static void add_compiler_flags(struct nvcc_call *call) {
    struct strings words = {0};
    if (call->toolchain->settings.backend->vendor != VENDOR_LLVM)
        words = nvcc_for_host(call, call->host->compiler_flags(call->toolchain, call->invocation));
    strings_extend(&words, call->words);
    call->words = words;
}

void nvcc_add_host(struct nvcc_call *call) {
    const struct argument *given = nvcc_find(&call->asked, "--compiler-bindir");
    const char *compiler = given ? given->value : choose_compiler(call);
    if (call->windows)
        add_windows_environment(call,
                                given && call->launcher->wine ? launcher_to_host(call->launcher, compiler) : compiler);
    else
        strings_add(&call->environment, native_search_path(call->toolchain));
    if (!given) {
        add_compiler_flags(call);
        STRINGS_ADD(&call->words, "-ccbin", nvcc_path(call, compiler));
    }
    lift_version_checks(call);
    /* Only an -I comes before the toolkit's own headers, which nvcc adds by itself. */
    struct strings directories = toolchain_cuda_includes(call->toolchain);
    for (size_t i = 0; i < directories.count; i++)
        strings_extend(&call->words, nvcc_for_include(call, directories.items[i], i > 0 && !call->windows));
}

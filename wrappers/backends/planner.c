#include "wrappers/backends/planner.h"

#define PLANNER(id, ...) &id##_planner,

const struct planner *planner_of(const struct toolchain *toolchain) {
    static const struct planner *const planners[] = {BACKENDS(PLANNER)};
    const struct backend *backend = toolchain->settings.backend;
    /* cl.exe's flags and headers suit clang, which an editor has. */
    if (toolchain->purpose == PURPOSE_EDITOR && backend->vendor == VENDOR_MICROSOFT)
        backend = backend_with(VENDOR_LLVM, backend->abi);
    return planners[backend - backends];
}

/* Compilers ignore an -I that repeats a system directory, and nvcc's own -I would then hide the patched headers. */
struct strings planner_cuda_includes(const struct toolchain *toolchain, const struct invocation *invocation) {
    return invocation->is_for_nvcc ? (struct strings){0} : toolchain_cuda_includes(toolchain);
}

#include "wrappers/backends/planner.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/exports.h"
#include "wrappers/backends/layering.h"
#include "wrappers/backends/libraries.h"
#include "wrappers/backends/masm.h"
#include "wrappers/backends/precompiled.h"
#include "wrappers/options/gnu_for_cl.h"
#include "wrappers/options/linker_pieces.h"
#include "wrappers/options/response.h"
#include "wrappers/options/rules.h"

#define PLANNER(id, ...) &id##_planner,

const struct planner *planner_of(const struct toolchain *toolchain) {
    static const struct planner *const planners[] = {BACKENDS(PLANNER)};
    const struct backend *backend = toolchain->settings.backend;
    /* cl.exe's flags and headers suit clang, which an editor has. */
    if (toolchain->purpose == PURPOSE_EDITOR && backend->vendor == VENDOR_MICROSOFT)
        backend = backend_with(VENDOR_LLVM, backend->abi);
    return planners[backend - backends];
}

/* Whether it is one of the passes that nvcc gives to its host compiler, as under `nvcc -ccbin DIR/bin/cc`. */
static bool is_called_by_nvcc(const struct invocation *invocation) {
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

const struct invocation *planner_read(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan) {
    const struct planner *planner = planner_of(toolchain);
    struct invocation *invocation = arena_allocate(sizeof *invocation);
    *invocation = invocation_parse(name, words);
    if (is_called_by_nvcc(invocation)) {
        invocation->is_for_nvcc = true;
        invocation_set(invocation,
                       arguments_parse(name, invocation->tool == TOOL_CL ? response_split_host_flags(words) : words));
    }
    precompiled_read(toolchain, invocation);
    layering_read(toolchain, invocation, plan);
    rules_read(&toolchain->settings, invocation);
    policy_read(toolchain, invocation);
    if (toolchain->settings.backend->abi != ABI_LINUX && invocation->mode == MODE_LINK)
        linker_pieces_read(invocation);
    exports_read(invocation, plan);
    libraries_read(toolchain, invocation);
    if (planner->read)
        planner->read(toolchain, invocation);
    if (planner->dialect == DIALECT_CL)
        gnu_for_cl_read(invocation);
    return invocation;
}

struct judge planner_judge(const struct toolchain *toolchain, const struct invocation *invocation) {
    const struct planner *planner = planner_of(toolchain);
    /* The archiver and the assembler always speak Microsoft's dialect. */
    bool to_gnu = planner->dialect == DIALECT_GNU && invocation->tool != TOOL_LIB && invocation->tool != TOOL_ML;
    return (struct judge){
        .toolchain = toolchain, .invocation = invocation, .to_gnu = to_gnu, .by_row = planner->verdict};
}

const struct invocation *planner_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                      struct plan *plan) {
    if (masm_takes(toolchain, invocation))
        return masm_plan(toolchain, invocation, plan);
    invocation = verdict_decide(planner_judge(toolchain, invocation));
    planner_of(toolchain)->plan(toolchain, invocation, plan);
    return invocation;
}

const struct invocation *planner_call(const struct toolchain *toolchain, const char *name, struct strings words,
                                      struct plan *plan) {
    return planner_plan(toolchain, planner_read(toolchain, name, words, plan), plan);
}

/* Compilers ignore an -I that repeats a system directory, and nvcc's own -I would then hide the patched headers. */
struct strings planner_cuda_includes(const struct toolchain *toolchain, const struct invocation *invocation) {
    return invocation->is_for_nvcc || invocation->is_cuda ? (struct strings){0} : toolchain_cuda_includes(toolchain);
}

#include "wrappers/backends/cuda/cuda.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/host.h"
#include "wrappers/backends/cuda/mingw.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/rules.h"
#include "wrappers/run/includes.h"

/* Bazel already runs a compile on every core, and each of nvcc's threads can take gigabytes. */
enum { MOST_AUTOMATIC_THREADS = 4 };

const char *nvcc_path(const struct nvcc_call *call, const char *path) {
    path = launcher_to_tool(call->launcher, path);
    /* nvcc.exe takes many a backslash for an escape. A network path needs its first two. */
    return call->windows && !text_after(path, "\\\\") ? text_replace(path, "\\", "/") : path;
}

bool nvcc_has_flag(const struct nvcc_call *call, const char *flag) {
    return strings_contain(call->toolchain->lock.nvcc_flags, flag);
}

bool nvcc_is_at_least(const struct nvcc_call *call, const char *version) {
    const char *own = call->toolchain->lock.cuda;
    return !own || text_compare_versions(own, version) >= 0;
}

static struct strings sources_of(const struct invocation *invocation) {
    struct strings sources = {0};
    LIST_FOR_EACH(input, invocation->inputs) {
        if (!text_among(text_lower(path_suffix(*input)), ".o .obj .lo .a .lib .so .res .def .cubin .fatbin"))
            strings_add(&sources, *input);
    }
    return sources;
}

bool cuda_takes(const struct invocation *invocation) {
    if (invocation->tool == TOOL_NVCC || host_is_called_by_nvcc(invocation))
        return true;
    return invocation->is_cuda &&
           (sources_of(invocation).count || invocation_find(invocation, DIALECT_CROSSTOOL, "--cuda-device-link"));
}

/* -x applies to all of nvcc's inputs, objects included. */
static void add_language(struct nvcc_call *call) {
    const struct invocation *invocation = call->invocation;
    struct strings sources = sources_of(invocation);
    bool needed = sources.count == invocation->inputs.count;
    LIST_FOR_EACH(source, sources) {
        if (!needed && invocation->language && !text_ends(*source, ".cu"))
            fail("nvcc cannot compile %s as CUDA beside object files; compile it by itself, with -c", *source);
    }
    if (sources.count && (invocation->language ? needed : sources.count == 1 && needed))
        STRINGS_ADD(&call->words, "-x", "cu");
}

static void find_files(struct nvcc_call *call) {
    const struct invocation *asked = &call->asked;
    struct strings sources = sources_of(call->invocation);
    if (sources.count > 1 && includes_wanted(call->invocation))
        fail("nvcc cannot report the headers of several sources at once; compile %s by itself", sources.items[0]);
    call->source = sources.count == 1 ? sources.items[0] : NULL;
    if (nvcc_find(asked, "--output-directory"))
        return;
    if (asked->output)
        call->output = call->launcher->wine ? launcher_to_host(call->launcher, asked->output) : asked->output;
    else if (call->source && asked->mode == MODE_COMPILE && !nvcc_find(asked, "--device-link"))
        call->output = path_with_suffix(path_name(call->source), call->windows ? ".obj" : ".o");
}

static void add_threads(struct nvcc_call *call) {
    struct string_set targets = {0};
    struct invocation command = nvcc_parse(call->words);
    LIST_FOR_EACH(argument, command) {
        struct strings parts = text_split(argument->role == ROLE_MACHINE ? argument->value : "", ",");
        if (parts.count)
            string_set_add(&targets, parts.items[0]);
    }
    const char *threads = call->toolchain->settings.threads;
    if (text_equal(threads, "auto"))
        threads = text_format("%zu", targets.count < MOST_AUTOMATIC_THREADS ? targets.count : MOST_AUTOMATIC_THREADS);
    if (targets.count > 1 && nvcc_has_flag(call, "--threads") && !nvcc_find(&call->asked, "--threads"))
        STRINGS_ADD(&call->words, "--threads", threads);
}

static bool asks_for_architectures(const struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation) {
        if (selection_reads(argument))
            return true;
    }
    return false;
}

static void add_device_code(struct nvcc_call *call) {
    const struct invocation *asked = &call->asked;
    if (!invocation_last(asked, ROLE_MACHINE) || asks_for_architectures(call->invocation)) {
        struct architectures list = selection_of(call->toolchain, call->invocation);
        /* These outputs hold one architecture. */
        bool only_one =
            nvcc_find(asked, "--preprocess") || (asked->mode == MODE_ASSEMBLY && !nvcc_find(asked, "--fatbin") &&
                                                 !nvcc_find(asked, "--tilefatbin") && !nvcc_find(asked, "--cuda"));
        if (only_one && list.count)
            strings_add(&call->words, text_concat("-arch=", architecture_real_name(list.items[0])));
        else
            strings_extend(&call->words, architectures_nvcc_flags(list));
    }
    if (asked->mode == MODE_PREPROCESS)
        return;
    add_threads(call);
    if (call->toolchain->settings.compress && !nvcc_find(asked, "--no-compress") &&
        !nvcc_find(asked, "--compress-mode")) {
        strings_add(&call->words, "-Xfatbin=-compress-all");
        if (nvcc_has_flag(call, "--compress-mode"))
            strings_add(&call->words, "--compress-mode=size");
    }
}

void cuda_plan(const struct toolchain *toolchain, const struct planner *host, struct invocation *invocation,
               struct plan *plan) {
    if (host_is_called_by_nvcc(invocation)) {
        host_plan_for_nvcc(toolchain, host, invocation, plan);
        return;
    }
    if (toolchain->settings.backend->cuda == CUDA_BY_CLANG) {
        cuda_mingw_plan(toolchain, host, invocation, plan);
        return;
    }
    if (!toolchain_find_tool(toolchain, PROGRAM_NVCC))
        fail("this toolchain has no CUDA toolkit; run `%s --cuda PATH`", toolchain_init_command(toolchain));
    struct nvcc_call *call = arena_allocate(sizeof *call);
    *call = (struct nvcc_call){.toolchain = toolchain, .host = host, .invocation = invocation, .plan = plan};
    call->nvcc = toolchain_tool(toolchain, PROGRAM_NVCC);
    call->windows = toolchain->settings.backend->cuda == CUDA_BY_WINDOWS_NVCC;
    call->launcher =
        call->windows ? msvc_host_nvcc_launcher(toolchain) : launcher_new(toolchain, false, VIEW_REAL, NULL);

    if (invocation->tool == TOOL_NVCC) {
        nvcc_revise_direct(call);
    } else {
        nvcc_translate(call, invocation);
        add_language(call);
    }
    LIST_FOR_EACH(argument, *invocation)
        strings_extend(&call->words, argument->output);
    call->asked = nvcc_parse(rules_apply_to_command(&toolchain->settings, "nvcc", call->words, 0));
    find_files(call);
    nvcc_choose_workspace(call);
    if (call->asked.inputs.count) {
        add_device_code(call);
        nvcc_add_host(call);
        nvcc_add_reproducibility(call);
    }
    nvcc_add_steps(call);
}

#include "wrappers/backends/cuda/cuda.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/cores.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/mingw.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/run/includes.h"

/* Each of nvcc's threads can take gigabytes. */
enum { MOST_AUTOMATIC_THREADS = 4 };

const char *nvcc_take(const struct nvcc_call *call, struct arguments *list, struct strings words) {
    const char *reason = NULL;
    struct arguments arguments = nvcc_arguments(words);
    LIST_FOR_EACH(argument, arguments) {
        const struct rule *rule = rules_find(&call->rules, argument);
        struct verdict verdict = rule ? rule_verdict(rule, argument) : verdict_pass(argument);
        struct arguments kept =
            !rule || verdict.words.count ? (struct arguments){argument, 1, 0} : nvcc_arguments(rule->replacement);
        LIST_FOR_EACH(each, kept)
            LIST_ADD(list, *each);
        reason = rule ? verdict.reason : reason;
    }
    return reason;
}

static struct arguments joined(struct arguments first, struct arguments second) {
    first.capacity = 0;
    LIST_FOR_EACH(argument, second)
        LIST_ADD(&first, *argument);
    return first;
}

struct arguments nvcc_command(const struct nvcc_call *call) {
    return joined(joined(joined(call->host_flags, call->callers), call->own), call->added);
}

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

bool nvcc_compiles_cuda(const struct nvcc_call *call) {
    const struct argument *language = nvcc_find(&call->asked, "--x");
    bool has_suffix = false;
    LIST_FOR_EACH(input, call->asked.inputs)
        has_suffix |= text_ends(*input, ".cu");
    return language ? text_equal(language->value, "cu") : has_suffix;
}

static struct strings sources_of(const struct invocation *invocation) {
    struct strings sources = {0};
    LIST_FOR_EACH(input, invocation->inputs) {
        if (!text_among(text_lower(path_suffix(*input)), ".o .obj .lo .a .lib .so .res .def .cubin .fatbin"))
            strings_add(&sources, *input);
    }
    return sources;
}

bool cuda_takes(const struct toolchain *toolchain, const struct invocation *invocation) {
    if (invocation->is_for_nvcc && toolchain->settings.backend->cuda == CUDA_BY_CLANG)
        fail("nvcc and MinGW would disagree on the layout of types; compile with `cl -x cuda` instead of nvcc");
    if (invocation->tool == TOOL_NVCC || policy_is_driver(toolchain, invocation->name))
        return invocation->tool == TOOL_NVCC;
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
        nvcc_take(call, &call->callers, STRINGS("-x", "cu"));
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

/* Even one thread claims its core, so that the calls which come later leave it alone. */
static unsigned automatic_threads(const struct nvcc_call *call, size_t targets) {
    unsigned wanted = targets > MOST_AUTOMATIC_THREADS ? MOST_AUTOMATIC_THREADS : targets ? (unsigned)targets : 1;
    unsigned claimed = call->plan->rehearsal ? wanted : os_claim_cores(call->nvcc, wanted);
    return claimed ? claimed : 1;
}

static void add_threads(struct nvcc_call *call) {
    struct string_set targets = {0};
    struct arguments command = nvcc_command(call);
    LIST_FOR_EACH(argument, command) {
        struct strings parts = text_split(argument->role == ROLE_MACHINE ? argument->value : "", ",");
        if (parts.count)
            string_set_add(&targets, parts.items[0]);
    }
    const char *threads = call->toolchain->settings.threads;
    if (text_equal(threads, "auto"))
        threads = text_format("%u", automatic_threads(call, targets.count));
    if (targets.count > 1 && nvcc_has_flag(call, "--threads") && !nvcc_find(&call->asked, "--threads"))
        NVCC_ADD(call, "--threads", threads);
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
        strings_extend(&call->plan->notes, architectures_sharing_notes(list));
        /* These outputs hold one architecture. */
        bool only_one =
            nvcc_find(asked, "--preprocess") || (asked->mode == MODE_ASSEMBLY && !nvcc_find(asked, "--fatbin") &&
                                                 !nvcc_find(asked, "--tilefatbin") && !nvcc_find(asked, "--cuda"));
        if (only_one && list.count)
            NVCC_ADD(call, text_concat("-arch=", architecture_real_name(list.items[0])));
        else
            nvcc_take(call, &call->own, architectures_nvcc_flags(list));
    }
    if (asked->mode == MODE_PREPROCESS)
        return;
    add_threads(call);
    if (call->toolchain->settings.compress && !nvcc_find(asked, "--no-compress") &&
        !nvcc_find(asked, "--compress-mode")) {
        NVCC_ADD(call, "-Xfatbin=-compress-all");
        if (nvcc_has_flag(call, "--compress-mode"))
            NVCC_ADD(call, "--compress-mode=size");
    }
}

static struct verdict host_verdict(const struct judge *judge, const struct argument *argument) {
    if (argument->dialect == DIALECT_NVCC)
        return nvcc_host_verdict(judge->toolchain, argument);
    return planner_of(judge->toolchain)->verdict(judge, argument);
}

static struct verdict nvcc_verdict(const struct judge *judge, const struct argument *argument) {
    const struct nvcc_call *call = judge->context;
    if (argument->is_produced)
        return verdict_pass(argument);
    struct verdict verdict =
        (argument->dialect == DIALECT_NVCC ? nvcc_own_verdict : nvcc_foreign_verdict)(call, argument);
    if (verdict.words.count) {
        struct arguments *parts = arena_allocate(sizeof *parts);
        const char *reason = nvcc_take(call, parts, verdict.words);
        verdict.reason = reason ? reason : verdict.reason;
        verdict.parts = parts;
    }
    return verdict;
}

const struct invocation *cuda_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan) {
    if (toolchain->settings.backend->cuda == CUDA_BY_CLANG)
        return cuda_mingw_plan(toolchain, invocation, plan);
    if (!toolchain_find_tool(toolchain, PROGRAM_NVCC))
        fail("this toolchain has no CUDA toolkit; run `%s --cuda PATH`", toolchain_init_command(toolchain));
    bool is_direct = invocation->tool == TOOL_NVCC;
    struct judge host = planner_judge(toolchain, is_direct ? nvcc_as_compile(invocation) : invocation);
    host.by_row = host_verdict;
    struct nvcc_call *call = arena_allocate(sizeof *call);
    *call = (struct nvcc_call){.toolchain = toolchain,
                               .invocation = verdict_decide(host),
                               .plan = plan,
                               .nvcc = toolchain_tool(toolchain, PROGRAM_NVCC),
                               .windows = toolchain->settings.backend->cuda == CUDA_BY_WINDOWS_NVCC,
                               .rules = rules_of(&toolchain->settings, "nvcc")};
    call->launcher =
        call->windows ? msvc_host_nvcc_launcher(toolchain) : launcher_new(toolchain, false, VIEW_REAL, NULL);
    call->includes_by_host = nvcc_includes_go_by_host(call);
    invocation = verdict_decide((struct judge){.toolchain = toolchain,
                                               .invocation = call->invocation,
                                               .by_row = nvcc_verdict,
                                               .context = call,
                                               .is_second = true});

    if (!is_direct)
        add_language(call);
    call->callers = joined(call->callers, invocation->sent);
    call->added = nvcc_arguments(call->rules.added);
    call->asked = (struct invocation){.name = "nvcc", .tool = TOOL_NVCC};
    invocation_set(&call->asked, joined(call->callers, call->added));
    find_files(call);
    nvcc_choose_workspace(call);
    if (call->asked.inputs.count) {
        add_device_code(call);
        nvcc_add_host(call);
        nvcc_add_reproducibility(call);
    }
    nvcc_add_steps(call);
    return invocation;
}

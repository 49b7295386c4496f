#include "toolchains/choose/cuda_selection.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/cuda.h"
#include "toolchains/choose/cuda_gates.h"
#include "toolchains/find/cuda/releases.h"

#include <string.h>

void cuda_selection_give_up(struct cuda_selection *selection, const char *reason) {
    if (selection->named)
        fail("%s", reason);
    warn("going on without CUDA (--cuda none says so for good): %s", reason);
    selection->toolkit = NULL;
}

void cuda_selection_refuse_view(const struct survey *survey, const char *flag, const char *path) {
    const char *real = os_real_path(path), *own = os_real_path(survey->toolchain.directory);
    const char *view = own ? path_join(own, VIEW_FOLDER) : NULL;
    if (real && view && (text_equal(real, view) || path_inside(real, view)))
        fail("%s %s is inside the wrapper directory, which only links to the toolkit; name the toolkit itself", flag,
             path_native(path));
}

static const struct cuda_toolkit *named_toolkit(const struct survey *survey, const char *path) {
    const struct cuda_toolkit *toolkit = cuda_toolkit_at(path);
    if (!toolkit)
        fail("--cuda %s %s; name the folder that holds bin/nvcc and CUDA's headers, or pass --cuda none",
             path_native(path), os_stat(path).kind == OS_MISSING ? "does not exist" : "is not a CUDA toolkit");
    cuda_selection_refuse_view(survey, "--cuda", toolkit->path);
    if (!toolkit->nvcc || !cuda_toolkit_header(toolkit, "cuda_runtime.h"))
        fail("CUDA %s at %s has no %s; install the whole toolkit (conda's cuda-nvcc, or from CUDA 13 the wheel "
             "nvidia-cuda-nvcc), or pass --cuda none",
             toolkit->version, path_native(toolkit->path), toolkit->nvcc ? "cuda_runtime.h" : "nvcc");
    return toolkit;
}

static void offer(struct survey *survey, const struct cuda_toolkit *toolkit, const char *locked_version) {
    if (!toolkit->nvcc || !cuda_toolkit_header(toolkit, "cuda_runtime.h") ||
        (locked_version && !text_after(locked_version, text_concat(toolkit->version, "."))))
        return;
    LIST_FOR_EACH(known, survey->cuda.offered)
        if (text_equal(known->path, toolkit->path))
            return;
    LIST_ADD(&survey->cuda.offered, *toolkit);
}

void cuda_survey_find(struct survey *survey) {
    const char *place = survey->toolchain.local.given_cuda;
    if (text_equal(place, "none"))
        return;
    if (place) {
        survey->cuda.named = true;
        offer(survey, named_toolkit(survey, place), NULL);
        return;
    }
    const char *locked_nvcc = ini_get(&survey->locked.tools, "tools", program_keys[PROGRAM_NVCC]);
    const char *locked_version = locked_nvcc && strchr(locked_nvcc, ' ') ? strchr(locked_nvcc, ' ') + 1 : NULL;
    if (survey->locked.fingerprint && !locked_version)
        return;
    /* The last choice comes first, so that `init` from another shell does not change the toolchain. */
    const char *last = survey->previous.cuda;
    const struct cuda_toolkit *kept = last ? cuda_toolkit_at(last) : NULL;
    if (kept) {
        struct cuda_toolkit toolkit = *kept;
        toolkit.origin = "the last init";
        offer(survey, &toolkit, locked_version);
    }
    struct cuda_toolkits found = cuda_toolkits_find();
    LIST_FOR_EACH(toolkit, found)
        offer(survey, toolkit, locked_version);
}

/* Why the back end cannot use this toolkit with any compiler, or NULL. */
static const char *unsuited(const struct settings *settings, const struct cuda_toolkit *toolkit) {
    const struct backend *backend = settings->backend;
    bool wants_windows = backend->cuda == CUDA_BY_WINDOWS_NVCC;
    bool can_run_windows = OS_IS_WINDOWS || backend->launch == LAUNCH_WINDOWS;
    if (!text_equal(settings->target->name, TARGET_X64->name))
        return "compiles for x64 alone; choose that target";
    if (toolkit->for_windows && !(wants_windows && can_run_windows))
        return text_format("is for Windows, and the %s back end cannot run its nvcc.exe here; use --backend msvc%s",
                           backend->name, OS_IS_WINDOWS || wants_windows ? "" : ", or a toolkit for Linux");
    if (!toolkit->for_windows && OS_IS_WINDOWS)
        return "is for Linux; name a toolkit for Windows";
    if (!toolkit->for_windows && wants_windows)
        return text_format("is for Linux, which the %s back end cannot use; use --backend native or mingw, or "
                           "--backend msvc with a toolkit for Windows",
                           backend->name);
    return NULL;
}

struct pairing {
    const struct cuda_toolkit *toolkit;
    size_t host;
    struct cuda_verdict verdict;
    const char *passed_over; /* why the first candidate was not taken */
};

static bool is_too_old(const struct cuda_toolkit *toolkit, const struct host_compiler *host) {
    const struct cuda_release *release = cuda_release_find(toolkit->version);
    return release && host->msc_ver && host->msc_ver < release->least_msc_ver;
}

/* The first candidate with the best outcome. If all fail, the nearest miss: the oldest of the first one's family that
 * is not too old. */
static struct pairing pair(const struct cuda_toolkit *toolkit, const struct host_compiler *candidates, size_t count) {
    struct pairing best = {toolkit, 0, cuda_gates_check(toolkit, NULL, &candidates[0]), NULL};
    const char *first_reason = best.verdict.reason;
    for (size_t i = 1; i < count && best.verdict.outcome != CUDA_PASSES; i++) {
        struct cuda_verdict verdict = cuda_gates_check(toolkit, NULL, &candidates[i]);
        bool is_nearer = best.verdict.outcome == CUDA_FAILS && !is_too_old(toolkit, &candidates[i]) &&
                         text_equal(candidates[i].family, candidates[0].family);
        if (verdict.outcome < best.verdict.outcome || is_nearer)
            best = (struct pairing){toolkit, i, verdict, first_reason};
    }
    return best;
}

static const char *describe(struct pairing pairing, const struct host_compiler *candidates) {
    const char *host = cuda_host_name(&candidates[pairing.host]);
    struct cuda_verdict verdict = pairing.verdict;
    const char *line =
        verdict.outcome == CUDA_PASSES ? text_format("It accepts %s, according to %s", host, verdict.judge)
        : verdict.outcome == CUDA_UNKNOWN
            ? text_format("Whether it accepts %s is unknown: %s, according to %s", host, verdict.reason, verdict.judge)
            : text_format("UNSUPPORTED with %s, as allowed: %s, according to %s", host, verdict.reason, verdict.judge);
    if (pairing.passed_over)
        line = text_format("%s. %s was passed over: %s", line, cuda_host_name(candidates), pairing.passed_over);
    return line;
}

size_t cuda_choose_host(struct survey *survey, const struct host_compiler *candidates, size_t count) {
    survey->cuda.toolkit = NULL;
    if (!count)
        return 0;
    struct pairing best = {0};
    LIST_FOR_EACH(toolkit, survey->cuda.offered) {
        const char *obstacle = unsuited(&survey->toolchain.settings, toolkit);
        if (obstacle && survey->cuda.named)
            fail("CUDA %s at %s %s, or pass --cuda none", toolkit->version, path_native(toolkit->path), obstacle);
        if (obstacle)
            continue;
        if (survey->toolchain.settings.backend->cuda == CUDA_BY_CLANG) { /* nvcc's gates do not apply */
            survey->cuda.toolkit = toolkit;
            return 0;
        }
        struct pairing pairing = pair(toolkit, candidates, count);
        if (!best.toolkit || pairing.verdict.outcome < best.verdict.outcome)
            best = pairing;
        if (best.verdict.outcome != CUDA_FAILS)
            break;
    }
    if (!best.toolkit)
        return 0;
    const struct host_compiler *host = &candidates[best.host];
    survey->cuda.unsupported = best.verdict.outcome == CUDA_FAILS;
    if (survey->cuda.unsupported && !survey->toolchain.settings.allow_unsupported) {
        cuda_selection_give_up(
            &survey->cuda,
            text_format(
                "CUDA %s does not work with %s%s: %s, according to %s; %s, or add --allow-unsupported to try it anyway",
                best.toolkit->version, cuda_host_name(host), count > 1 ? " or any other compiler here" : "",
                best.verdict.reason, best.verdict.judge, cuda_gates_fix(best.toolkit->version, host)));
        return 0;
    }
    survey->cuda.toolkit = best.toolkit;
    survey->cuda.fit = describe(best, candidates);
    return best.host;
}

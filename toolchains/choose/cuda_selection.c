#include "toolchains/choose/cuda_selection.h"

#include "toolchains/choose/cuda_gates.h"
#include "toolchains/find/cuda/releases.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/os.h"

struct cuda_selection cuda_selection;

void cuda_selection_give_up(const char *reason) {
    if (cuda_selection.named)
        fail("%s", reason);
    warn("going on without CUDA (--cuda none says so for good): %s", reason);
    cuda_selection.toolkit = NULL;
}

void cuda_selection_refuse_view(const struct survey *survey, const char *flag, const char *path) {
    const char *real = os_real_path(path), *own = os_real_path(survey->toolchain.directory);
    const char *view = own ? path_join(own, VIEW_FOLDER) : NULL;
    if (real && view && (text_equal(real, view) || path_inside(real, view)))
        fail("%s %s lies in the wrapper directory's own view of CUDA; name the original instead", flag,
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

static void offer(const struct cuda_toolkit *toolkit, const char *locked_version) {
    if (!toolkit->nvcc || !cuda_toolkit_header(toolkit, "cuda_runtime.h") ||
        (locked_version && !text_after(locked_version, text_concat(toolkit->version, "."))))
        return;
    LIST_FOR_EACH(known, cuda_selection.offered)
        if (text_equal(known->path, toolkit->path))
            return;
    LIST_ADD(&cuda_selection.offered, *toolkit);
}

void cuda_survey_find(struct survey *survey) {
    cuda_selection = (struct cuda_selection){0};
    const char *place = survey_place(survey, "--cuda");
    if (text_equal(place, "none"))
        return;
    if (place) {
        cuda_selection.named = true;
        offer(named_toolkit(survey, place), NULL);
        return;
    }
    const char *locked_version = toolchain_fact(&(struct toolchain){.lock = survey->locked}, "cuda");
    if (survey->locked.count && !locked_version)
        return;
    /* The last choice comes first, so that `init` from another shell does not change the toolchain. */
    const char *last = toolchain_path(&(struct toolchain){.local = survey->previous}, "cuda");
    const struct cuda_toolkit *kept = last ? cuda_toolkit_at(last) : NULL;
    if (kept) {
        struct cuda_toolkit toolkit = *kept;
        toolkit.origin = "the last init";
        offer(&toolkit, locked_version);
    }
    struct cuda_toolkits found = cuda_toolkits_find();
    LIST_FOR_EACH(toolkit, found)
        offer(toolkit, locked_version);
}

static const char *backend_of(const struct survey *survey, const struct host_compiler *host) {
    if (text_equal(host->family, "msvc"))
        return "msvc";
    const char *backend = settings_get(&survey->toolchain.settings, "vcwrap", "backend");
    return host->msc_ver ? "clang-cl" : text_among(backend, "native clang-cl") ? backend : "mingw";
}

/* Why the back end cannot use this toolkit with any compiler, or NULL. */
static const char *unsuited(const struct survey *survey, const struct cuda_toolkit *toolkit, const char *backend) {
    if (!text_equal(backend, "native") &&
        !text_equal(settings_get(&survey->toolchain.settings, "vcwrap", "target"), "x64"))
        return "compiles for x64 alone; choose that target";
    if (toolkit->for_windows && !text_among(backend, OS_IS_WINDOWS ? "msvc clang-cl" : "msvc"))
        return text_format("is for Windows, and the %s back end cannot run its nvcc.exe here; use --backend msvc%s",
                           backend, OS_IS_WINDOWS || text_equal(backend, "clang-cl") ? "" : ", or a toolkit for Linux");
    if (!toolkit->for_windows && OS_IS_WINDOWS)
        return "is for Linux; name a toolkit for Windows";
    if (!toolkit->for_windows && text_among(backend, "msvc clang-cl"))
        return text_format("is for Linux, which the %s back end cannot use; use --backend native or mingw, or "
                           "--backend msvc with a toolkit for Windows",
                           backend);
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
    cuda_selection.toolkit = NULL;
    if (!count)
        return 0;
    const char *backend = backend_of(survey, candidates);
    cuda_selection.by_clang = text_equal(backend, "mingw");
    struct pairing best = {0};
    LIST_FOR_EACH(toolkit, cuda_selection.offered) {
        const char *obstacle = unsuited(survey, toolkit, backend);
        if (obstacle && cuda_selection.named)
            fail("CUDA %s at %s %s, or pass --cuda none", toolkit->version, path_native(toolkit->path), obstacle);
        if (obstacle)
            continue;
        if (cuda_selection.by_clang) { /* nvcc's gates do not apply */
            cuda_selection.toolkit = toolkit;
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
    cuda_selection.unsupported = best.verdict.outcome == CUDA_FAILS;
    if (cuda_selection.unsupported && !settings_is_on(&survey->toolchain.settings, "cuda", "allow_unsupported")) {
        cuda_selection_give_up(text_format(
            "CUDA %s does not work with %s%s: %s, according to %s; %s, or add --allow-unsupported to try it anyway",
            best.toolkit->version, cuda_host_name(host), count > 1 ? " or any other compiler here" : "",
            best.verdict.reason, best.verdict.judge, cuda_gates_mend(best.toolkit->version, host)));
        return 0;
    }
    cuda_selection.toolkit = best.toolkit;
    cuda_selection.fit = describe(best, candidates);
    return best.host;
}

#include "toolchains/choose/cuda_gates.h"

#include "support/base/file.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/inspection.h"

#include <stdlib.h>
#include <string.h>

/* Ends each probe. If libclang does not report it, the absence of other errors proves nothing. */
#define END_OF_PROBE "vcwrap reached the end"

static unsigned version_part(const char *version, size_t index, unsigned missing) {
    struct strings parts = text_split(version, ".");
    return index < parts.count ? (unsigned)strtoul(parts.items[index], NULL, 10) : missing;
}

const char *cuda_host_name(const struct host_compiler *host) {
    if (text_equal(host->family, "msvc"))
        return text_concat("MSVC ", host->version);
    const char *name = text_format("%s %s", host->family, host->version);
    return host->msc_ver ? text_format("%s as _MSC_VER %u", name, host->msc_ver) : name;
}

static struct cuda_verdict verdict(enum cuda_outcome outcome, const char *reason) {
    return (struct cuda_verdict){.outcome = outcome, .reason = reason};
}

static struct cuda_verdict worse(struct cuda_verdict first, struct cuda_verdict second) {
    return second.outcome > first.outcome ? second : first;
}

static unsigned newest_accepted(const struct cuda_release *release, const struct host_compiler *host) {
    return text_equal(host->family, "gcc") ? release->most_gcc : release->most_clang;
}

static struct cuda_verdict look_up_nvidia(const char *version, const struct host_compiler *host) {
    const struct cuda_release *release = cuda_release_find(version);
    if (!release)
        return verdict(CUDA_UNKNOWN, text_format("the table has no row for CUDA %s", version));
    if (host->msc_ver && (host->msc_ver < release->least_msc_ver || host->msc_ver > release->most_msc_ver))
        return verdict(CUDA_FAILS, text_format("NVIDIA's host_config.h takes _MSC_VER %u to %u, not %u",
                                               release->least_msc_ver, release->most_msc_ver, host->msc_ver));
    if (!host->msc_ver && version_part(host->version, 0, 0) > newest_accepted(release, host))
        return verdict(CUDA_FAILS, text_format("NVIDIA's host_config.h takes %s up to %u", host->family,
                                               newest_accepted(release, host)));
    return verdict(CUDA_PASSES, NULL);
}

static struct cuda_verdict look_up_stl(const char *version, const struct host_compiler *host) {
    const struct stl_release *release = stl_release_find(host->msc_ver);
    if (!release)
        return verdict(CUDA_UNKNOWN, text_format("the table has no row for the STL of _MSC_VER %u", host->msc_ver));
    if (text_compare_versions(version, release->least_cuda) < 0)
        return verdict(CUDA_FAILS, text_format("its STL needs CUDA %s or newer (STL1002)", release->least_cuda));
    return verdict(CUDA_PASSES, NULL);
}

struct cuda_verdict cuda_gates_look_up(const char *version, const struct host_compiler *host) {
    return worse(look_up_nvidia(version, host), look_up_stl(version, host));
}

/* The macros that nvcc and this host compiler would define, in place of libclang's own. */
static struct strings probe_arguments(const char *version, const struct host_compiler *host) {
    struct strings arguments = STRINGS("-xc++", "-std=c++17", "-undef", "-nostdinc", "-D__CUDACC__", "-D__NVCC__",
                                       "-D__CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__",
                                       text_format("-D__CUDACC_VER_MAJOR__=%u", version_part(version, 0, 0)),
                                       text_format("-D__CUDACC_VER_MINOR__=%u", version_part(version, 1, 0)),
                                       text_format("-D__CUDACC_VER_BUILD__=%u", version_part(version, 2, 999)));
    if (host->msc_ver) {
        STRINGS_ADD(&arguments, "--target=x86_64-pc-windows-msvc", "-fms-extensions", "-D_WIN32", "-D_WIN64",
                    "-D_M_X64=100", "-D_M_AMD64=100", "-D_MSVC_LANG=201703L", "-D_MSC_EXTENSIONS",
                    text_format("-D_MSC_VER=%u", host->msc_ver), text_format("-D_MSC_FULL_VER=%u99999", host->msc_ver));
        return arguments;
    }
    unsigned major = version_part(host->version, 0, 0), minor = version_part(host->version, 1, 0);
    bool clang = text_equal(host->family, "clang");
    STRINGS_ADD(&arguments, "--target=x86_64-linux-gnu", "-D__linux__", "-D__x86_64__", "-D__LP64__",
                text_format("-D__GNUC__=%u", clang ? 4 : major), text_format("-D__GNUC_MINOR__=%u", clang ? 2 : minor));
    if (clang)
        STRINGS_ADD(&arguments, "-D__clang__", text_format("-D__clang_major__=%u", major),
                    text_format("-D__clang_minor__=%u", minor));
    return arguments;
}

static struct inspection probe(const char *header, struct strings arguments) {
    STRINGS_ADD(&arguments, "-include", header);
    struct inspection inspection = inspection_parse("#error " END_OF_PROBE "\n", arguments, (struct strings){0});
    LIST_FOR_EACH(diagnostic, inspection)
        if (text_equal(diagnostic->message, END_OF_PROBE))
            return inspection;
    return (struct inspection){.failure = inspection.failure ? inspection.failure : "libclang stopped early"};
}

static struct cuda_verdict judged_by_table(struct cuda_verdict verdict, const char *why) {
    verdict.judge = text_format("the built-in table (%s)", why);
    return verdict;
}

static struct cuda_verdict judged_by_libclang(const struct inspection *inspection, const char *refusal) {
    return (struct cuda_verdict){refusal ? CUDA_FAILS : CUDA_PASSES, refusal,
                                 text_concat("the headers, read by ", inspection->libclang), true};
}

/* NVIDIA's messages go on to advise a flag of nvcc's, where vcwrap has its own. */
static const char *without_advice(const char *message) {
    const char *start = message + strspn(message, "- "), *advice = strstr(start, " The nvcc flag");
    return advice ? text_copy(start, (size_t)(advice - start)) : start;
}

static struct cuda_verdict ask_nvidia(const struct cuda_toolkit *toolkit, const char *version,
                                      const struct host_compiler *host) {
    const char *header = cuda_toolkit_header(toolkit, "crt/host_config.h|host_config.h");
    if (!header)
        return judged_by_table(look_up_nvidia(version, host), "the toolkit has no host_config.h");
    struct inspection inspection = probe(header, probe_arguments(version, host));
    if (!inspection.libclang)
        return judged_by_table(look_up_nvidia(version, host), inspection.failure);
    LIST_FOR_EACH(diagnostic, inspection) {
        if (diagnostic->level != DIAGNOSTIC_ERROR || !text_equal(diagnostic->category, "User-Defined Issue") ||
            text_equal(diagnostic->message, END_OF_PROBE))
            continue;
        /* The message names years, and may name the very year of the toolset that it refuses. */
        const char *subject = host->msc_ver ? text_format("_MSC_VER %u", host->msc_ver) : "it";
        return judged_by_libclang(&inspection, text_format("NVIDIA's host_config.h refuses %s (\"%s\")", subject,
                                                           without_advice(diagnostic->message)));
    }
    return judged_by_libclang(&inspection, NULL);
}

/* NULL where the host has no such header: before Visual Studio 2017, and with another standard library. */
static const char *stl_header(const struct host_compiler *host) {
    LIST_FOR_EACH(folder, host->include) {
        const char *header = file_find_any_case(*folder, "yvals_core.h");
        if (header)
            return header;
    }
    return NULL;
}

/* The check has been an #error, a #pragma message and a static_assert; each holds its number. */
static struct cuda_verdict ask_stl(const char *header, const char *version, const struct host_compiler *host) {
    struct strings arguments = probe_arguments(version, host);
    LIST_FOR_EACH(folder, host->include)
        STRINGS_ADD(&arguments, "-I", *folder);
    struct inspection inspection = probe(header, arguments);
    if (!inspection.libclang)
        return judged_by_table(look_up_stl(version, host), inspection.failure);
    LIST_FOR_EACH(diagnostic, inspection) {
        const char *message = strstr(diagnostic->message, "STL1002");
        if (message)
            return judged_by_libclang(&inspection, text_format("its STL refuses CUDA %s (\"%.*s\")", version,
                                                               (int)strcspn(message, "\""), message));
    }
    return judged_by_libclang(&inspection, NULL);
}

struct cuda_verdict cuda_gates_check(const struct cuda_toolkit *toolkit, const char *version,
                                     const struct host_compiler *host) {
    version = version ? version : toolkit->version;
    struct cuda_verdict nvidia = ask_nvidia(toolkit, version, host);
    if (!host->msc_ver)
        return nvidia;
    const char *header = stl_header(host);
    struct cuda_verdict stl = header ? ask_stl(header, version, host)
                                     : judged_by_table(look_up_stl(version, host), "the toolset has no yvals_core.h");
    struct cuda_verdict both = worse(nvidia, stl);
    if (nvidia.outcome == CUDA_FAILS && stl.outcome == CUDA_FAILS)
        both.reason = text_format("%s, and %s", nvidia.reason, stl.reason);
    if (both.outcome == CUDA_PASSES && nvidia.is_by_headers && !stl.is_by_headers)
        both.judge = text_format("%s, and for STL1002 %s", nvidia.judge, stl.judge);
    return both;
}

static const char *toolset_name(unsigned msc_ver) {
    return msc_ver <= 1900 ? "14.0" : text_format("14.%u", msc_ver - 1900);
}

/* The compilers of this host's kind that pass with a release, or NULL. */
static const char *fitting_compilers(const char *version, const struct host_compiler *host) {
    const struct cuda_release *release = cuda_release_find(version);
    if (!release)
        return NULL;
    if (!host->msc_ver)
        return text_format("%s %u or older", host->family, newest_accepted(release, host));
    struct host_compiler newest = {.msc_ver = release->most_msc_ver};
    while (look_up_stl(version, &newest).outcome != CUDA_PASSES)
        newest.msc_ver--;
    return text_format("an MSVC toolset from %s to %s", toolset_name(release->least_msc_ver),
                       toolset_name(newest.msc_ver));
}

/* The release nearest to `version` that passes with this host, or NULL. */
static const char *fitting_release(const char *version, const struct host_compiler *host) {
    const char *nearest = NULL;
    for (const struct cuda_release *release = cuda_releases; release->version; release++) {
        if (release == cuda_release_find(version) || cuda_gates_look_up(release->version, host).outcome != CUDA_PASSES)
            continue;
        nearest = release->version;
        if (text_compare_versions(nearest, version) > 0)
            break;
    }
    return nearest;
}

const char *cuda_gates_fix(const char *version, const struct host_compiler *host) {
    const char *compilers = fitting_compilers(version, host), *release = fitting_release(version, host);
    return text_format("install %s, or %s", compilers ? compilers : "a compiler that it accepts",
                       release ? text_concat("CUDA ", release) : "a newer CUDA");
}

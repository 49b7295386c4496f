#include "toolchains/find/cuda/nvcc_probe.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/cuda/releases.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/wine.h"

#include <stdlib.h>
#include <string.h>

enum { ARCHITECTURE_LIMIT = 1000 };

/* Flags that only some releases have, and that --help lists. */
static const char *const public_flags[] = {
    "--allow-unsupported-compiler",
    "--compress-mode",
    "--device-entity-has-hidden-visibility",
    "--expt-relaxed-constexpr",
    "--extended-lambda",
    "--frandom-seed",
    "--generate-dependencies-with-compile",
    "--list-gpu-code",
    "--objdir-as-tempdir",
    "--static-global-template-stub",
    "--threads",
    "--use-local-env",
};

/* No help lists this flag of cudafe++ and cicc, and trying it would take a whole compile. */
static const char source_path_option[] = "orig_src_path_name";

const char *nvcc_probe_version(const char *output) {
    const char *release = strstr(output, "release "), *version = release ? strstr(release, ", V") : NULL;
    size_t size = version ? strspn(version + 3, "0123456789.") : 0;
    return size ? text_copy(version + 3, size) : NULL;
}

const char *nvcc_probe_architectures(const char *output) {
    const char *option = strstr(output, "\n--gpu-code"), *values = option ? strstr(option, "Allowed values") : NULL;
    if (values) {
        const char *end = strstr(values, "\n--");
        output = end ? text_copy(values, (size_t)(end - values)) : values;
    }
    bool present[ARCHITECTURE_LIMIT] = {0};
    for (const char *at = output; (at = strstr(at, "sm_")); at++) {
        unsigned long number = strtoul(at + strlen("sm_"), NULL, 10);
        if (number < ARCHITECTURE_LIMIT)
            present[number] = true;
    }
    struct strings numbers = {0};
    for (unsigned number = 1; number < ARCHITECTURE_LIMIT; number++)
        if (present[number])
            strings_add(&numbers, text_format("%u", number));
    return strings_join(numbers, " ");
}

static struct capture ask(const struct cuda_toolkit *toolkit, const struct toolchain *toolchain, const char *flag) {
    struct os_command command = {
        .argv = STRINGS(toolkit->nvcc, flag),
        .environment = STRINGS("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"),
    };
    return launcher_capture(launcher_for_program(toolchain, toolkit->nvcc, VIEW_SHORT), command);
}

static struct nvcc_probe failed(const struct cuda_toolkit *toolkit, const char *flag, struct capture answer) {
    struct strings lines = text_split(text_concat(answer.err, answer.out), "\r\n");
    return (struct nvcc_probe){
        .failure = text_format("`%s %s` does not answer as nvcc does (%s)", path_native(toolkit->nvcc), flag,
                               lines.count ? lines.items[0] : text_format("status %d", answer.result.status)),
    };
}

struct nvcc_probe nvcc_probe(const struct cuda_toolkit *toolkit, const struct toolchain *toolchain) {
    if (launcher_program_needs_wine(toolkit->nvcc) && !wine_find(toolchain))
        return (struct nvcc_probe){.failure = "nvcc.exe needs Wine, which is not installed"};
    struct capture version = ask(toolkit, toolchain, "--version");
    struct nvcc_probe probe = {.version = nvcc_probe_version(version.out)};
    if (!probe.version)
        return failed(toolkit, "--version", version);
    struct capture help = ask(toolkit, toolchain, "--help");
    if (!help.succeeded)
        return failed(toolkit, "--help", help);
    struct strings flags = {0};
    for (size_t i = 0; i < COUNT_OF(public_flags); i++)
        if (strstr(help.out, text_format("\n%s ", public_flags[i])))
            strings_add(&flags, public_flags[i]);
    if (file_contains(cuda_toolkit_program(toolkit, "cudafe++"), source_path_option) &&
        file_contains(cuda_toolkit_program(toolkit, "cicc"), source_path_option))
        strings_add(&flags, text_concat("--", source_path_option));
    probe.flags = strings_join(flags, " ");
    bool can_list = strings_contain(flags, "--list-gpu-code");
    probe.architectures =
        nvcc_probe_architectures(can_list ? ask(toolkit, toolchain, "--list-gpu-code").out : help.out);
    if (!*probe.architectures && cuda_release_find(probe.version))
        probe.architectures = cuda_release_find(probe.version)->architectures;
    return probe;
}

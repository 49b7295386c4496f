#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/survey.h"
#include "toolchains/find/cuda/gpus.h"
#include "wrappers/backends/cuda/architectures.h"

#define TENSORFLOW_VARIABLE "TF_CUDA_COMPUTE_CAPABILITIES"

/* The settings key the cache, so they get the numbers: "native" would mean something else on each machine. */
static void resolve_native(struct survey *survey, struct architectures *list, const char *origin) {
    struct cuda_gpus gpus = cuda_gpus_find();
    if (!gpus.count)
        fail("%s asks for native, and no GPU was found (%s); name the architectures, as in --cuda-arch 8.6", origin,
             gpus.failure);
    struct strings names = {0};
    LIST_FOR_EACH(gpu, gpus) {
        struct architecture architecture;
        if (architecture_parse(gpu->capability, &architecture))
            architectures_add(list, architecture);
        strings_add_new(&names, text_format("%s (%s)", gpu->name, gpu->capability));
    }
    list->native = false;
    strings_add(&survey->found, text_format("GPUs, according to %s: %s", gpus.source, strings_join(names, ", ")));
}

void cuda_settle_architectures(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *text = toolchain->settings.architectures;
    bool from_flag = cli_has(survey->call, "--cuda-arch");
    bool from_variable = !from_flag && !*text && !survey->locked.fingerprint && os_variable(TENSORFLOW_VARIABLE);
    const char *origin = from_flag ? "--cuda-arch" : from_variable ? TENSORFLOW_VARIABLE : SETTINGS_FILE;
    struct architectures list =
        architectures_parse(from_variable ? text_unquote(os_variable(TENSORFLOW_VARIABLE)) : text, origin);
    bool resolves = list.native && (from_flag || from_variable);
    if (resolves)
        resolve_native(survey, &list, origin);
    const char *lacking = architectures_lacking(list, toolchain->lock.cuda_architectures, toolchain->lock.cuda);
    if (lacking)
        fail("%s; change %s", lacking, origin);
    if (resolves || from_variable)
        SURVEY_SET(survey, architectures, architectures_format(list));
    strings_add(&survey->found,
                architectures_empty(list)
                    ? "Architectures: what the build asks for, or else nvcc's default; --cuda-arch chooses"
                    : text_format("Architectures: %s, from %s", architectures_format(list), origin));
}

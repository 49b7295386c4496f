/* The architectures against nvcc and the GPUs. */
#include "commands/doctor/driver.h"
#include "commands/doctor/examination.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/gpus.h"
#include "toolchains/find/cuda/releases.h"

#include <stdlib.h>

/* The architectures that the user asked for, and where. */
struct choice {
    const char *text, *origin;
    struct architectures list;
};

static void parse_choice(void *context) {
    struct choice *choice = context;
    choice->list = architectures_parse(choice->text, choice->origin);
}

static const char *choose_fix(const struct examination *examination, const char *architectures) {
    if (examination->toolchain)
        return FIX_COMMAND("vcwrap", "init", path_native(examination->toolchain->directory), "--cuda-arch",
                           architectures);
    return fix_variable("TF_CUDA_COMPUTE_CAPABILITIES", architectures);
}

static const char *newest_capability(const char *available) {
    struct strings numbers = text_split(available ? available : "75", " ");
    unsigned long newest = 0;
    LIST_FOR_EACH(number, numbers)
        newest = strtoul(*number, NULL, 10) > newest ? strtoul(*number, NULL, 10) : newest;
    return text_format("%lu.%lu", newest / 10, newest % 10);
}

static struct architectures check_choice(struct examination *examination, struct cuda_gpus gpus) {
    struct choice choice = {os_variable("TF_CUDA_COMPUTE_CAPABILITIES"), "TF_CUDA_COMPUTE_CAPABILITIES", {0}};
    if (examination->toolchain)
        choice = (struct choice){examination->toolchain->settings.architectures, SETTINGS_FILE, {0}};
    if (!choice.text || !*choice.text)
        return choice.list;
    const char *failure = fail_catch(parse_choice, &choice), *available = examination->architectures;
    if (!failure)
        failure = architectures_lacking(choice.list, available, examination->toolkit->version);
    if (failure) {
        report_problem(&examination->report, LEVEL_ERROR, "cuda-architectures",
                       choose_fix(examination, gpus.count ? gpus.items->capability : newest_capability(available)),
                       "in %s: %s", choice.origin, failure);
        return (struct architectures){0};
    }
    if (available)
        report_ok(&examination->report, "cuda-architectures", "nvcc has %s, which %s asks for",
                  architectures_format(choice.list), choice.origin);
    architectures_choose_ptx(&choice.list, examination->toolchain ? examination->toolchain->settings.ptx : "each");
    return choice.list;
}

/* The release nearest to the examined one that has machine code for a GPU, as a fix. */
static const char *install_release_for(const char *version, unsigned gpu) {
    const char *nearest = NULL;
    for (const struct cuda_release *release = cuda_releases; release->version; release++)
        if (text_among(text_format("%u", gpu), release->architectures) &&
            (!nearest || text_compare_versions(release->version, version) < 0))
            nearest = release->version;
    return nearest ? text_concat("install CUDA ", nearest) : "install a CUDA release that lists this GPU";
}

static void check_gpu(struct examination *examination, const struct cuda_gpu *gpu, struct architectures chosen) {
    struct architecture own = {0};
    architecture_parse(gpu->capability, &own);
    const char *title = text_format("%s (%s)", gpu->name, architecture_real_name(own));
    if (!examination->toolkit || !examination->architectures) {
        report_ok(&examination->report, "gpu", "this machine has %s", title);
        return;
    }
    struct architectures possible = {0};
    struct strings numbers = text_split(examination->architectures, " ");
    LIST_FOR_EACH(number, numbers)
        LIST_ADD(&possible, (struct architecture){(unsigned)strtoul(*number, NULL, 10), 0, true, true});
    bool is_chosen = chosen.count && !chosen.native && driver_fit(possible, own.number) == DRIVER_RUNS;
    enum driver_fit fit = driver_fit(is_chosen ? chosen : possible, own.number);
    const char *version = examination->toolkit->version;
    const char *who =
        is_chosen ? text_concat("the build for ", architectures_format(chosen)) : text_concat("CUDA ", version);
    if (fit == DRIVER_RUNS) {
        report_ok(&examination->report, "gpu", "%s has machine code for %s", who, title);
        return;
    }
    const char *fix = install_release_for(version, own.number);
    if (is_chosen) {
        struct strings names = {0};
        LIST_FOR_EACH(architecture, chosen)
            strings_add(&names, architecture_real_name(*architecture));
        strings_add(&names, architecture_real_name(own));
        fix = choose_fix(examination, strings_join(names, ","));
    }
    report_problem(&examination->report, fit == DRIVER_COMPILES ? LEVEL_WARNING : LEVEL_ERROR, "gpu", fix,
                   "%s has %s for %s", who,
                   fit == DRIVER_COMPILES ? "only PTX, which the driver must first compile," : "no code", title);
}

void examine_gpus(struct examination *examination) {
    struct cuda_gpus gpus = examination->driver ? cuda_gpus_find() : (struct cuda_gpus){0};
    if (examination->driver && !gpus.count)
        report_problem(&examination->report, LEVEL_WARNING, "gpu", "run nvidia-smi, and check CUDA_VISIBLE_DEVICES",
                       "which GPUs there are is unknown: %s", gpus.failure);
    struct architectures chosen = examination->toolkit ? check_choice(examination, gpus) : (struct architectures){0};
    struct string_set seen = {0};
    LIST_FOR_EACH(gpu, gpus)
        if (string_set_add(&seen, gpu->name))
            check_gpu(examination, gpu, chosen);
}

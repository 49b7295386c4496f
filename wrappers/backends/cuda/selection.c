#include "wrappers/backends/cuda/selection.h"

#include "support/base/text.h"
#include "support/os/os.h"

#define VARIABLE "TF_CUDA_COMPUTE_CAPABILITIES"

static const struct flag {
    const char *spelling;
    bool about_ptx, adds;
} flags[] = {
    {"--cuda-gpu-arch", false, true},   {"--offload-arch", false, true},        {"--no-cuda-gpu-arch", false, false},
    {"--cuda-include-ptx", true, true}, {"--no-cuda-include-ptx", true, false},
};

static const struct flag *flag_of(const struct argument *argument) {
    for (size_t i = 0; argument->role == ROLE_CUDA && i < COUNT_OF(flags); i++)
        if (text_equal(argument->option->spelling, flags[i].spelling))
            return &flags[i];
    return NULL;
}

bool selection_reads(const struct argument *argument) {
    return flag_of(argument) != NULL;
}

static void apply(struct architectures *list, const struct flag *flag, const char *value) {
    bool all = text_equal(value, "all") && (flag->about_ptx || !flag->adds);
    struct architectures named = architectures_parse(all ? "" : value, flag->spelling);
    if (!flag->about_ptx && (all || named.native))
        list->native = flag->adds;
    LIST_FOR_EACH(each, named) {
        if (flag->adds)
            architectures_add(list, (struct architecture){each->number, each->variant, false, false});
    }
    LIST_FOR_EACH(each, *list) {
        bool is_named = all;
        LIST_FOR_EACH(other, named)
            is_named |= other->number == each->number && other->variant == each->variant;
        if (is_named && flag->about_ptx)
            each->ptx = flag->adds;
        else if (is_named)
            *each = (struct architecture){each->number, each->variant, flag->adds, flag->adds && each->ptx};
    }
}

/* Applies the flags in order, and leaves out the architectures that end with nothing to make. */
static struct architectures apply_flags(struct architectures list, const struct invocation *invocation, bool ptx_too) {
    LIST_FOR_EACH(argument, *invocation) {
        const struct flag *flag = flag_of(argument);
        if (flag && (ptx_too || !flag->about_ptx))
            apply(&list, flag, argument->value);
    }
    struct architectures kept = {.native = list.native};
    LIST_FOR_EACH(each, list) {
        if (each->machine_code || each->ptx)
            LIST_ADD(&kept, *each);
    }
    return kept;
}

struct architectures selection_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    const char *origin = "the build's flags";
    struct architectures list = {0};
    if (architectures_empty(apply_flags(list, invocation, true))) {
        const char *text = os_variable(VARIABLE);
        origin = text ? VARIABLE : "[cuda] architectures in " SETTINGS_FILE;
        list = architectures_parse(text ? text : toolchain->settings.architectures, origin);
    }
    list = apply_flags(list, invocation, false);
    const struct argument *asks_for_ptx = NULL;
    LIST_FOR_EACH(argument, *invocation) {
        const struct flag *flag = flag_of(argument);
        if (flag && flag->about_ptx && flag->adds)
            asks_for_ptx = argument;
    }
    if (!asks_for_ptx)
        architectures_choose_ptx(&list, toolchain->settings.ptx);
    list = apply_flags(list, invocation, true);

    list.shares_ptx = text_equal(toolchain->settings.share_ptx, "family");

    const char *lack = architectures_lacking(list, toolchain->lock.cuda_architectures, toolchain->lock.cuda);
    if (lack)
        fail("%s; change %s", lack, origin);
    return list;
}

#include "toolchains/find/cuda/gpus.h"

#include "support/base/file.h"
#include "support/base/text.h"
#include "toolchains/find/inspection.h"
#include "wrappers/backends/cuda/architectures.h"

/* From lines whose field number `first` is the capability, and the next the name. */
static struct cuda_gpus read_gpus(struct capture answer, const char *separator, size_t first, const char *source) {
    struct cuda_gpus gpus = {.source = source};
    struct strings lines = text_lines(answer.succeeded ? answer.out : "");
    LIST_FOR_EACH(line, lines) {
        struct strings fields = strings_tail(text_split(*line, separator), first);
        struct architecture parsed;
        if (fields.count >= 2 && architecture_parse(text_trim(fields.items[0]), &parsed))
            LIST_ADD(&gpus, (struct cuda_gpu){text_trim(fields.items[1]), text_trim(fields.items[0])});
    }
    return gpus;
}

struct cuda_gpus cuda_gpus_find(void) {
    struct capture driver = inspection_run(STRINGS("gpus"));
    struct cuda_gpus gpus = read_gpus(driver, "\t", 1, "the driver");
    const char *smi = gpus.count ? NULL : file_find_program("nvidia-smi");
    if (smi)
        gpus = read_gpus(capture_output(STRINGS(smi, "--query-gpu=compute_cap,name", "--format=csv,noheader")), ",", 0,
                         "nvidia-smi");
    if (!gpus.count)
        gpus.failure = text_format("%s, and nvidia-smi %s", driver.succeeded ? "the driver sees none" : driver.err,
                                   smi ? "lists none" : "is not on PATH");
    return gpus;
}

#include "wrappers/backends/cuda/mingw_options.h"

#include "support/base/text.h"
#include "wrappers/backends/cuda/selection.h"

#include <string.h>

enum effect { NO_EFFECT, RELOCATABLE, WHOLE_PROGRAM, DEVICE_LINK, LOG, WARNING };

/* A row matches an option without its leading dashes, or the value of -nvcc_options. In the words for each tool, %
 * stands for what follows the first "=". */
static const struct row {
    const char *patterns;
    const char *clang, *device, *ptxas, *fatbinary;
    enum effect effect;
    const char *note;
} rows[] = {
    {"rdc=true relocatable-device-code=true device-c fgpu-rdc fcuda-rdc", .effect = RELOCATABLE,
     .note = "relocatable device code"},
    {"rdc=false relocatable-device-code=false", .effect = WHOLE_PROGRAM, .note = "no relocatable device code"},
    {"cuda-device-link", .effect = DEVICE_LINK, .note = "nvlink links the device code"},
    {"cuda_log", .effect = LOG, .note = "each command is printed"},
    {"cuda-path=*", .note = "the toolchain chooses the toolkit"},
    {"disable-warnings", .clang = "-w", .ptxas = "--disable-warnings"},
    {"std=*", .clang = "-std=%"},
    {"default-stream=per-thread", .clang = "-fgpu-default-stream=per-thread -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"},
    {"ftz=true f*-flush-denormals-to-zero", .device = "-fgpu-flush-denormals-to-zero"},
    {"ftz=false", .device = "-fno-gpu-flush-denormals-to-zero"},
    {"fmad=false", .device = "-ffp-contract=off", .ptxas = "--fmad=false"},
    {"use_fast_math", .device = "-fgpu-approx-transcendentals -fgpu-flush-denormals-to-zero -U__nv_sqrtf"},
    {"prec-sqrt=false", .device = "-U__nv_sqrtf"},
    {"maxrregcount=*", .ptxas = "--maxrregcount=%"},
    {"resource-usage", .ptxas = "--verbose"},
    {"ptxas-options=* Xptxas=* Xcuda-ptxas=*", .ptxas = "%"},
    {"fatbin-options=* Xfatbin=* Xcuda-fatbinary=*", .fatbinary = "%"},
    {"*relaxed-constexpr *extended-lambda", .note = "clang always allows it"},
    {"fmad=true prec-div=true prec-sqrt=true default-stream=legacy", .note = "it is the default"},
    {"prec-div=false", .note = "it only allows less precision"},
    {"W* diag-* threads=* dopt=on allow-unsupported-compiler", .note = "it concerns nvcc itself, which does not run"},
    {"device-debug generate-line-info lineinfo", .effect = WARNING,
     .note = "the mingw back end writes no debug information for device code"},
};

static const struct row *row_of(const char *text) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (text_matches_any(text, rows[i].patterns))
            return &rows[i];
    return NULL;
}

bool cuda_mingw_is_own(const struct argument *argument) {
    return argument->role == ROLE_CUDA || argument->dialect == DIALECT_NVCC;
}

static const char *text_of(const struct argument *argument) {
    const char *name = argument->option ? argument->option->spelling : argument->words.items[0];
    name += strspn(name, "-");
    if (text_equal(name, "nvcc_options"))
        return argument->value + strspn(argument->value, "-");
    return !argument->option || argument->option->shape == SHAPE_FLAG ? name
                                                                      : text_format("%s=%s", name, argument->value);
}

/* As for nvcc, a comma separates several options for one tool. */
static void add_words(struct strings *list, const char *words, const char *text) {
    const char *equals = strchr(text, '=');
    if (words)
        strings_extend(list, text_split(text_replace(words, "%", equals ? equals + 1 : ""), " ,"));
}

struct verdict cuda_mingw_verdict(const struct argument *argument) {
    if (selection_reads(argument))
        return verdict_translate(argument, (struct strings){0}, "it chooses the architectures");
    const char *text = text_of(argument);
    const struct row *row = row_of(text);
    if (!row)
        return verdict_refuse("the mingw back end compiles CUDA with clang, which has no such option; remove it");
    if (row->effect == WARNING)
        return verdict_ignore(row->note);
    struct strings words = {0};
    add_words(&words, row->clang, text);
    add_words(&words, row->device, text);
    add_words(&words, row->ptxas, text);
    add_words(&words, row->fatbinary, text);
    return words.count || row->effect != NO_EFFECT ? verdict_translate(argument, words, row->note)
                                                   : verdict_drop(row->note);
}

struct cuda_mingw_options cuda_mingw_options_of(const struct invocation *invocation) {
    struct cuda_mingw_options options = {0};
    LIST_FOR_EACH(argument, *invocation) {
        const char *text = cuda_mingw_is_own(argument) ? text_of(argument) : NULL;
        const struct row *row = text ? row_of(text) : NULL;
        if (!row)
            continue;
        add_words(&options.clang, row->clang, text);
        add_words(&options.device, row->device, text);
        add_words(&options.ptxas, row->ptxas, text);
        add_words(&options.fatbinary, row->fatbinary, text);
        options.relocatable = row->effect == RELOCATABLE || (options.relocatable && row->effect != WHOLE_PROGRAM);
        options.device_link |= row->effect == DEVICE_LINK;
        options.log |= row->effect == LOG;
    }
    return options;
}

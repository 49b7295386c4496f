#include "wrappers/backends/cuda/respelling.h"

#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

/* sccache takes a step for the host compiler's if a word starts as this one does. */
#define MARK "-D__NVCC__THROUGH_SCCACHE"

/* nvcc's long spelling, and the words for it. With %, they are repeated for each item of the value. */
static const struct {
    const char *nvcc, *words;
} rows[] = {
    {"--compile --device-w", "-c"},
    {"--device-c", "-c -fgpu-rdc"},
    {"--device-link", "-c -x cuda --cuda-device-link"},
    {"--preprocess", "-E"},
    {"--output-file", "-o %"},
    {"--x", "-x %"},
    {"--generate-dependencies-with-compile --generate-nonsystem-dependencies-with-compile", "-MMD"},
    {"--dependency-output", "-MF %"},
    {"--dependency-target-name", "-MT %"},
    {"--compiler-bindir --use-local-env --frandom-seed --m64", ""},
    {"--std", "-std=%"},
    {"--pre-include", "-include %"},
    {"--system-include", "-isystem %"},
    {"--include-path", "-I%"},
    {"--define-macro", "-D%"},
    {"--undefine-macro", "-U%"},
    {"--optimize", "-O%"},
    {"--debug", "-g"},
};

/* Of -gencode, only the code counts. -arch asks for PTX as well. */
static struct strings architecture_words(const struct argument *argument) {
    const char *code = strstr(argument->value, "code=");
    struct strings words = {0}, names = text_split(code ? code + strlen("code=") : argument->value, "[],\"\\");
    LIST_FOR_EACH(name, names) {
        if (!text_after(*name, "compute_"))
            strings_add(&words, text_concat("--cuda-gpu-arch=", *name));
        if (text_after(*name, "compute_") || argument_is(argument, DIALECT_NVCC, "--gpu-architecture"))
            strings_add(&words, text_concat("--cuda-include-ptx=", *name));
    }
    return words;
}

/* One word, with the long spelling, which no other compiler's option has. */
static struct strings as_one_word(const struct argument *argument) {
    if (argument->dialect != DIALECT_NVCC || !argument->option)
        return argument->words;
    const char *spelling = argument->option->spelling;
    return STRINGS(argument->option->shape == SHAPE_FLAG ? spelling : text_format("%s=%s", spelling, argument->value));
}

static struct strings for_clang(const struct argument *argument) {
    if (argument->dialect != DIALECT_NVCC || !argument->option)
        return argument->words;
    if (argument->role == ROLE_MACHINE)
        return architecture_words(argument);
    if (argument_is(argument, DIALECT_NVCC, "--compiler-options"))
        return nvcc_split_tool_arguments(argument->value);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!text_among(argument->option->spelling, rows[i].nvcc))
            continue;
        bool is_list = argument->role >= ROLE_DEFINE && argument->role <= ROLE_FORCED_INCLUDE;
        struct strings words = {0}, values = is_list ? nvcc_split_values(argument->value) : STRINGS(argument->value);
        LIST_FOR_EACH(value, values)
            strings_extend(&words, option_fill(rows[i].words, *value, ""));
        return words;
    }
    return as_one_word(argument);
}

struct strings respelling_for_clang(struct strings words) {
    struct arguments arguments = arguments_parse("nvcc", words);
    struct strings respelled = STRINGS("-std=c++17"); /* nvcc's default; a later one overrides it */
    LIST_FOR_EACH(argument, arguments)
        strings_extend(&respelled, for_clang(argument));
    return respelled;
}

/* sccache starts with the language and the output. It ends with the source's full path, perhaps --keep-dir, and then
 * --dryrun and --keep. */
static const struct argument *source_of_question(const struct invocation *nvcc) {
    enum { FEWEST = 5 };
    if (nvcc->count < FEWEST || nvcc->items[0].role != ROLE_LANGUAGE || nvcc->items[1].role != ROLE_OUTPUT)
        return NULL;
    const struct argument *last = &nvcc->items[nvcc->count - 1], *source = last - 2;
    source -= argument_is(source, DIALECT_NVCC, "--keep-dir");
    bool asks = argument_is(last - 1, DIALECT_NVCC, "--dryrun") && argument_is(last, DIALECT_NVCC, "--keep");
    return asks && source->role == ROLE_INPUT && path_is_absolute(source->value) ? source : NULL;
}

static const char *answer(const struct toolchain *toolchain, const struct invocation *nvcc,
                          const struct argument *source) {
    bool is_cl = toolchain->settings.backend->abi != ABI_LINUX;
    const char *folder = path_parent(os_executable());
    const char *inside = path_inside(path_normalize(source->value), path_normalize(os_working_directory()));
    struct strings words =
        STRINGS(path_join(folder, is_cl ? "cl" OS_PROGRAM_SUFFIX : "cc"), MARK, "-c", inside ? inside : source->value);
    strings_extend(&words, is_cl ? STRINGS(text_concat("-Fo", nvcc->output)) : STRINGS("-o", nvcc->output));
    for (const struct argument *argument = nvcc->items; argument < source; argument++)
        if (argument->role != ROLE_OUTPUT && !argument_is(argument, DIALECT_NVCC, "--compile"))
            strings_extend(&words, as_one_word(argument));
    const char *path = os_variable("PATH");
    return text_format("#$ PATH=%s\n#$ %s\n", path ? path : folder, quoting_join(QUOTING_SHELL, words, " "));
}

void respelling_serve_sccache(const struct toolchain *toolchain, const char **name, struct strings *words) {
    if (text_equal(*name, "nvcc") && strings_contain(*words, "--dryrun")) {
        struct invocation nvcc = invocation_parse(*name, *words);
        const struct argument *source = source_of_question(&nvcc);
        if (source) {
            const char *text = answer(toolchain, &nvcc, source);
            os_write(OS_IS_WINDOWS ? OS_STDOUT : OS_STDERR, text, strlen(text)); /* as this host's nvcc would */
            os_exit(0);
        }
    } else if (strings_contain(*words, MARK)) {
        struct strings others = {0};
        LIST_FOR_EACH(word, *words)
            if (!text_equal(*word, MARK))
                strings_add(&others, *word);
        *name = "nvcc";
        *words = others;
    }
}

/* A call of `bin/nvcc`. nvcc's own options mean what they mean to nvcc; the host compiler's are sent there. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/cuda.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

enum { OPTIONS_FILE_LIMIT = 64 * MEBIBYTE, MOST_OPTIONS_FILES = 256 };

static void expand(bool windows, struct strings words, struct strings *expanded, unsigned *files_read) {
    struct arguments arguments = nvcc_arguments(words);
    LIST_FOR_EACH(argument, arguments) {
        bool is_file = argument_is(argument, DIALECT_NVCC, "--options-file");
        struct strings paths = nvcc_split_list(is_file ? argument->value : "");
        if (!is_file)
            strings_extend(expanded, argument->words);
        LIST_FOR_EACH(path, paths) {
            if (++*files_read > MOST_OPTIONS_FILES)
                fail("more than %d options files, the last being %s; look for one that names itself",
                     MOST_OPTIONS_FILES, *path);
            const char *text = file_read_text(*path, "options file", OPTIONS_FILE_LIMIT);
            expand(windows, nvcc_split_options_file(windows, text), expanded, files_read);
        }
    }
}

struct strings cuda_expand_options_files(const struct toolchain *toolchain, struct strings words) {
    struct strings expanded = {0};
    expand(toolchain->settings.backend->cuda == CUDA_BY_WINDOWS_NVCC, words, &expanded, &(unsigned){0});
    return expanded;
}

/* Through nvcc, cl would print the notes once for each pass, with the temporary files among them. */
static bool asks_for_notes(const struct argument *argument) {
    return argument_is(argument, DIALECT_NVCC, "--compiler-options") && !strstr(argument->value, "showIncludes:") &&
           (strstr(argument->value, "/showIncludes") || strstr(argument->value, "-showIncludes"));
}

const struct invocation *nvcc_as_compile(const struct invocation *invocation) {
    struct invocation *compile = arena_grow(invocation, sizeof *invocation, sizeof *invocation);
    compile->tool = TOOL_CC;
    compile->is_cuda = true;
    LIST_FOR_EACH(argument, *invocation)
        compile->show_includes |= asks_for_notes(argument);
    bool wants_file = nvcc_find(invocation, "--generate-dependencies-with-compile") ||
                      nvcc_find(invocation, "--generate-nonsystem-dependencies-with-compile");
    const struct argument *file = nvcc_find(invocation, "--dependency-output");
    if (invocation->mode == MODE_PREPROCESS)
        wants_file = file && !nvcc_find(invocation, "--preprocess");
    if (wants_file && invocation->inputs.count == 1 && !nvcc_find(invocation, "--output-directory")) {
        const struct argument *target = nvcc_find(invocation, "--dependency-target-name");
        const char *stem = invocation->output ? invocation->output : path_name(invocation->inputs.items[0]);
        compile->dependency_file = file ? file->value : path_with_suffix(stem, ".d");
        compile->dependency_target = target ? target->value : NULL;
    }
    return compile;
}

/* Each of CMake's calls has a Wine of its own, so nothing would guard the PDB that they share. */
static const char *without_shared_database(const struct toolchain *toolchain, const char *options) {
    return policy_translates(toolchain) || OS_IS_WINDOWS ? options : text_replace(options, "-Zi", "-Z7");
}

struct verdict nvcc_host_verdict(const struct toolchain *toolchain, const struct argument *argument) {
    const char *options = argument_is(argument, DIALECT_NVCC, "--compiler-options") ? argument->value : "";
    return verdict_translate(argument, nvcc_split_tool_arguments(without_shared_database(toolchain, options)), NULL);
}

static struct verdict for_host_options(const struct toolchain *toolchain, const struct argument *argument) {
    if (!asks_for_notes(argument)) {
        struct strings words = {0};
        LIST_FOR_EACH(word, argument->words)
            strings_add(&words, without_shared_database(toolchain, *word));
        return verdict_translate(argument, words, NULL);
    }
    const char *value = text_replace(text_replace(argument->value, "/showIncludes", ""), "-showIncludes", "");
    if (!value[strspn(value, ", \"")])
        return verdict_drop(OPTION_SERVED);
    return verdict_translate(argument, STRINGS(argument->option->spelling, without_shared_database(toolchain, value)),
                             OPTION_SERVED);
}

bool nvcc_names_own_wrapper(const struct nvcc_call *call) {
    const struct argument *compiler = nvcc_find(call->invocation, "--compiler-bindir");
    const char *path = compiler ? os_real_path(compiler->value) : NULL;
    const char *inside = path ? path_inside(path, call->toolchain->directory) : NULL;
    return inside && text_among(text_copy(inside, strcspn(inside, "/")), "bin VC " VERBATIM_FOLDER);
}

/* The other dialect's options among those of -Xcompiler, as that wrapper would have translated them. */
static struct verdict through_own_wrapper(const struct nvcc_call *call, const struct argument *argument) {
    struct strings words = nvcc_split_tool_arguments(argument->value), sent = {0};
    STRINGS_ADD(&words, "-c", "-c"); /* the first may become the value of an option that ends the list */
    struct invocation compile = invocation_parse(call->windows ? "cl" : "cc", words);
    bool is_foreign = false;
    LIST_FOR_EACH(each, compile)
        is_foreign |= each->dialect == (call->windows ? DIALECT_GNU : DIALECT_CL);
    if (!is_foreign || compile.inputs.count || compile.show_includes ||
        compile.items[compile.count - 2].role != ROLE_MODE)
        return for_host_options(call->toolchain, argument);
    const struct invocation *decided = verdict_decide(planner_judge(call->toolchain, &compile));
    verdict_check_refusals(decided);
    LIST_FOR_EACH(each, decided->sent)
        if (each->role != ROLE_MODE)
            strings_extend(&sent, nvcc_for_host(call, each->words));
    return verdict_translate(argument, sent, NULL);
}

struct verdict nvcc_own_verdict(const struct nvcc_call *call, const struct argument *argument) {
    bool is_for_host = argument_is(argument, DIALECT_NVCC, "--compiler-options");
    bool is_compiler = argument_is(argument, DIALECT_NVCC, "--compiler-bindir");
    if ((is_for_host || is_compiler) && nvcc_names_own_wrapper(call)) {
        if (is_compiler)
            return verdict_drop("nvcc gets the compiler that stands behind this wrapper");
        if (policy_translates(call->toolchain))
            return through_own_wrapper(call, argument);
    }
    if (argument->role == ROLE_DEPENDENCY && call->invocation->dependency_file)
        return verdict_drop(OPTION_SERVED);
    if (is_for_host)
        return for_host_options(call->toolchain, argument);
    bool is_path = argument->role == ROLE_INPUT || argument->role == ROLE_LIBRARY_PATH ||
                   (argument->role >= ROLE_INCLUDE && argument->role <= ROLE_PATH);
    if (!call->launcher->wine || !is_path || !path_is_absolute(argument->value))
        return verdict_pass(argument);
    /* Wine would look for /a/b on the drive of the working directory. */
    struct strings words = argument->option ? STRINGS(argument->option->spelling) : (struct strings){0};
    strings_add(&words, nvcc_path(call, argument->value));
    return verdict_translate(argument, words, NULL);
}

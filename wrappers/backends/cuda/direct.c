/* A call of `bin/nvcc`. nvcc's own options mean what they mean to nvcc; the host compiler's are sent there. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/translate.h"

#include <string.h>

enum { OPTIONS_FILE_LIMIT = 64 * MEBIBYTE, MOST_OPTIONS_FILES = 256 };

static const char input_suffixes[] = ".cu .c .cc .cpp .cxx .ptx .cubin .fatbin .o .obj .a .lib .so .res";

static struct strings read_options_files(const struct nvcc_call *call, const char *list, unsigned *files_read) {
    struct strings words = {0}, paths = nvcc_split_list(list);
    LIST_FOR_EACH(path, paths) {
        if (++*files_read > MOST_OPTIONS_FILES)
            fail("more than %d options files, the last being %s; look for one that names itself", MOST_OPTIONS_FILES,
                 *path);
        const char *text = file_read_text(*path, "options file", OPTIONS_FILE_LIMIT);
        strings_extend(&words, nvcc_split_options_file(call->windows, text));
    }
    return words;
}

static struct strings expand_options_files(const struct nvcc_call *call, struct strings words) {
    for (unsigned files_read = 0, before = 1; files_read != before;) {
        struct invocation command = nvcc_parse(words);
        before = files_read;
        words = (struct strings){0};
        LIST_FOR_EACH(argument, command) {
            bool is_file = argument_is(argument, DIALECT_NVCC, "--options-file");
            strings_extend(&words, is_file ? read_options_files(call, argument->value, &files_read) : argument->words);
        }
    }
    return words;
}

static bool is_slash_option(const char *word) {
    return *word == '/' && !file_exists(word) && !text_among(text_lower(path_suffix(word)), input_suffixes);
}

/* Reads `words.items[index]` as an option of cl, gcc or a crosstool. Returns false if it is none. */
static bool read_foreign(struct nvcc_call *call, struct strings words, size_t index, struct argument *argument) {
    static const struct option_table *const tables[] = {&crosstool_options, &gnu_options, &cl_options};
    const char *word = words.items[index], *next = index + 1 < words.count ? words.items[index + 1] : NULL;
    struct option_match match = {0};
    for (size_t i = 0; i < COUNT_OF(tables) && !match.option; i++)
        match = option_find(tables[i], word, next);
    if (!match.option && *word != '/')
        return false;
    size_t count = match.option && match.value ? match.words : 1;
    struct invocation foreign = invocation_parse(*word == '/' ? "cl" : "cc", strings_from(words.items + index, count));
    if (foreign.items[0].role == ROLE_INPUT || (*word == '-' && text_after(word, "--") && !foreign.items[0].option))
        return false;
    foreign.mode = foreign.items[0].for_linker ? MODE_LINK : MODE_COMPILE;
    translate_arguments(&foreign, call->host->dialect, call->windows);
    if (call->host->adjust)
        call->host->adjust(call->toolchain, &foreign);
    nvcc_translate(call, &foreign);
    call->invocation->show_includes |= foreign.show_includes;
    *argument = foreign.items[0];
    return true;
}

/* Through nvcc, cl would print the notes once for each pass, with the temporary files among them. */
static void take_show_includes(struct nvcc_call *call, struct argument *argument) {
    const char *value = text_replace(text_replace(argument->value, "/showIncludes", ""), "-showIncludes", "");
    if (text_equal(value, argument->value) || strstr(argument->value, "showIncludes:"))
        return;
    const char *reason = "the wrapper reports the headers itself";
    call->invocation->show_includes = true;
    if (value[strspn(value, ", \"")])
        argument_translate(argument, STRINGS(argument->option->spelling, value), reason);
    else
        argument_drop(argument, reason);
}

static void take_dependency_options(struct invocation *invocation, const struct invocation *command) {
    bool wanted = nvcc_find(command, "--generate-dependencies-with-compile") ||
                  nvcc_find(command, "--generate-nonsystem-dependencies-with-compile");
    if (!wanted || command->inputs.count != 1 || command->mode == MODE_PREPROCESS ||
        nvcc_find(command, "--output-directory"))
        return;
    const struct argument *file = nvcc_find(command, "--dependency-output");
    const struct argument *target = nvcc_find(command, "--dependency-target-name");
    const char *stem = command->output ? command->output : path_name(command->inputs.items[0]);
    invocation->dependency_file = file ? file->value : path_with_suffix(stem, ".d");
    invocation->dependency_target = target ? target->value : NULL;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_DEPENDENCY)
            argument_drop(argument, "the wrapper reports the headers itself");
    }
}

/* Wine would look for /a/b on the drive of the working directory. */
static void translate_wine_path(const struct nvcc_call *call, struct argument *argument) {
    bool is_path = argument->role == ROLE_INPUT || argument->role == ROLE_LIBRARY_PATH ||
                   (argument->role >= ROLE_INCLUDE && argument->role <= ROLE_PATH);
    if (!is_path || !path_is_absolute(argument->value))
        return;
    struct strings output = argument->option ? STRINGS(argument->option->spelling) : (struct strings){0};
    strings_add(&output, nvcc_path(call, argument->value));
    argument_translate(argument, output, NULL);
}

void nvcc_revise_direct(struct nvcc_call *call) {
    struct invocation *invocation = call->invocation;
    struct strings words = {0}, own = {0};
    invocation_add_output(invocation, &words);
    words = expand_options_files(call, words);
    invocation->count = 0;
    for (size_t index = 0; index < words.count;) {
        struct argument argument = nvcc_read_argument(words, index);
        bool is_foreign = (argument.role == ROLE_UNKNOWN || is_slash_option(words.items[index]) ||
                           text_after(words.items[index], "/Fo")) &&
                          read_foreign(call, words, index, &argument);
        if (argument_is(&argument, DIALECT_NVCC, "--compiler-options"))
            take_show_includes(call, &argument);
        strings_extend(&own, argument.output);
        if (!is_foreign && call->launcher->wine)
            translate_wine_path(call, &argument);
        index += argument.words.count;
        LIST_ADD(invocation, argument);
    }
    struct invocation command = nvcc_parse(own);
    invocation->is_cuda = true;
    invocation->inputs = command.inputs;
    invocation->output = command.output;
    invocation->mode = command.mode;
    invocation->debugs = nvcc_find(&command, "--debug") || nvcc_find(&command, "--device-debug");
    take_dependency_options(invocation, &command);
}

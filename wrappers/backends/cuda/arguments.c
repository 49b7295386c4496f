/* The arguments of a cl or gcc command line, for nvcc. What only the host compiler needs is already in its dialect. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/outputs.h"

#include <string.h>

#define ODD_PATH "nvcc cannot take a path with $, a quote or a backslash in it; rename the file"

/* Oldest first, with the first toolkit that has each. What is newer than all gets the newest that nvcc has. */
static const struct {
    const char *years, *name, *cuda;
} standards[] = {
    {"98 03", "c++03", "0"},    {"11 0x", "c++11", "0"},    {"14 1y", "c++14", "9.0"},
    {"17 1z", "c++17", "11.0"}, {"20 2a", "c++20", "12.0"},
};

static const char *host_argument(const struct nvcc_call *call, const char *word) {
    return text_concat("-Xcompiler=", nvcc_quote_tool_argument(call->windows, word));
}

static const char *definition(const struct nvcc_call *call, const char *text) {
    return text_concat("-D", nvcc_quote_definition(call->windows, text));
}

struct strings nvcc_for_host(const struct nvcc_call *call, struct strings words) {
    struct strings result = {0};
    LIST_FOR_EACH(word, words) {
        /* -Xcompiler also reaches the last step, which would expand the macro in text that is already preprocessed. */
        bool defines = (text_after(*word, "-D") || (call->windows && text_after(*word, "/D"))) && (*word)[2];
        strings_add(&result, defines ? definition(call, *word + 2) : host_argument(call, *word));
    }
    return result;
}

static bool is_odd_path(const struct nvcc_call *call, const char *path) {
    return !nvcc_can_take_path(call->windows, path);
}

/* nvcc puts what -Xcompiler brings before its own -I options. So where one directory must go that way, all do. */
bool nvcc_includes_go_by_host(const struct nvcc_call *call) {
    const char *view = call->toolchain->local.cuda_include;
    bool odd = view && is_odd_path(call, view);
    LIST_FOR_EACH(argument, *call->invocation)
        odd |=
            role_is_include(argument->role) && argument->dialect != DIALECT_NVCC && is_odd_path(call, argument->value);
    return odd;
}

static struct strings include(const struct nvcc_call *call, const char *directory, bool system, bool by_host) {
    const char *path = nvcc_path(call, directory);
    if (by_host)
        return STRINGS(host_argument(call, text_concat(system && !call->windows ? "-isystem" : "-I", path)));
    return STRINGS(text_concat(system ? "-isystem=" : "-I", nvcc_quote_path(path)));
}

struct strings nvcc_for_include(const struct nvcc_call *call, const char *directory, bool system) {
    return include(call, directory, system, is_odd_path(call, directory));
}

static struct verdict for_host(const struct nvcc_call *call, const struct argument *argument) {
    struct verdict verdict = *verdict_on(call->invocation, argument);
    if (verdict.words.count) {
        verdict.action = ACTION_TRANSLATE;
        verdict.words = nvcc_for_host(call, verdict.words);
        verdict.reason = verdict.reason ? verdict.reason : "for the host compiler";
    }
    return verdict;
}

static struct verdict for_include(const struct nvcc_call *call, const struct argument *argument) {
    const char *view = call->toolchain->local.cuda_include;
    bool system = argument->role == ROLE_SYSTEM_INCLUDE;
    if (!*argument->value)
        return verdict_drop("it names no directory");
    if (system && view && os_same_file(argument->value, view))
        return verdict_drop("nvcc gets it with -I, which this would put behind the toolkit's unpatched headers");
    if (!call->windows && (argument->role == ROLE_QUOTE_INCLUDE || argument_is(argument, DIALECT_GNU, "-idirafter")))
        return for_host(call, argument);
    return verdict_translate(argument, include(call, argument->value, system, call->includes_by_host), NULL);
}

/* nvcc takes the standard itself, and the host compiler what else the option means to it. */
static struct verdict for_standard(const struct nvcc_call *call, const struct argument *argument) {
    const char *year = strstr(argument->words.items[0], "++"), *name = NULL;
    if (!year || argument != invocation_winner(call->invocation, GROUP_CPP))
        return verdict_drop(year ? "a later standard overrides it" : "CUDA is C++");
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(standards) && !known; i++) {
        known = text_among(year + 2, standards[i].years);
        if (known || nvcc_is_at_least(call, standards[i].cuda))
            name = standards[i].name;
    }
    if (call->windows && text_among(name, "c++03 c++11"))
        name = "c++14";
    struct strings words = STRINGS(text_concat("-std=", name));
    if (!call->windows && strstr(argument->words.items[0], "gnu++"))
        strings_add(&words, text_replace(host_argument(call, words.items[0]), "c++", "gnu++"));
    LIST_FOR_EACH(part, call->invocation->sent)
        if (&call->invocation->items[part->origin] == argument && part->role != ROLE_STANDARD)
            strings_extend(&words, nvcc_for_host(call, part->words));
    return verdict_translate(argument, words, known ? NULL : "the newest standard that this nvcc has");
}

/* TensorFlow writes nvcc's long options without their dashes. */
static struct strings nvcc_option(const char *value) {
    if (text_equal(value, "relaxed-constexpr"))
        return STRINGS("--expt-relaxed-constexpr");
    if (*value == '-')
        return STRINGS(value);
    const char *as_long = text_concat("--", value), *as_short = as_long + 1;
    const struct option *row = option_find(&nvcc_options, as_short, "").option;
    bool is_short = row && (row->shape != SHAPE_EITHER || strspn(value, "DUILO"));
    return STRINGS(is_short && !option_find(&nvcc_options, as_long, "").option ? as_short : as_long);
}

static struct verdict for_crosstool(const struct nvcc_call *call, const struct argument *argument) {
    const struct option *row = argument->option;
    if (text_ends(row->spelling, "-nvcc_options") && *argument->value)
        return verdict_translate(argument, nvcc_option(argument->value), NULL);
    if (selection_reads(argument))
        return verdict_translate(argument, (struct strings){0}, "it decides the -gencode options");
    if (!*row->translation)
        return verdict_drop(row->note);
    return verdict_translate(
        argument, option_fill(row->translation, nvcc_quote_tool_argument(call->windows, argument->value), ""), NULL);
}

static struct verdict for_file(const struct nvcc_call *call, const struct argument *argument, const char *form,
                               const char *path) {
    bool is_header = argument->role == ROLE_FORCED_INCLUDE;
    path = nvcc_path(call, path);
    if (is_odd_path(call, path) && (!call->windows || is_header))
        return verdict_refuse(ODD_PATH);
    return verdict_translate(argument, option_fill(form, is_header ? nvcc_quote_path(path) : path, ""), NULL);
}

static struct verdict for_output(const struct nvcc_call *call, const struct argument *argument) {
    const struct invocation *invocation = call->invocation;
    const char *path = argument->value;
    if (path != invocation->output)
        return verdict_drop("it is not the output that counts");
    if (argument->dialect == DIALECT_CL && invocation->inputs.count)
        path = outputs_name(path, *invocation->inputs.items, ".obj");
    return for_file(call, argument, "-o %", path);
}

static struct verdict for_mode(const struct invocation *invocation, const struct argument *argument) {
    const char *spelling = argument->option->spelling;
    if (invocation_find(invocation, DIALECT_CROSSTOOL, "--cuda-device-link"))
        return verdict_drop("the device link makes the object");
    if (argument->option->mode == MODE_COMPILE && invocation->mode != MODE_COMPILE)
        return verdict_drop("another option stops earlier");
    if (text_equal(spelling, "EP"))
        return verdict_translate(argument, STRINGS("-E", "-Xcompiler=-EP"), NULL);
    if (!text_among(spelling, "c -c E -E -M -MM"))
        return verdict_refuse("nvcc cannot stop there; use -c or -E, or call bin/nvcc with -ptx");
    return verdict_translate(argument, STRINGS(text_concat("-", spelling + (*spelling == '-'))), NULL);
}

static struct verdict for_other(const struct nvcc_call *call, const struct argument *argument) {
    struct verdict host = *verdict_on(call->invocation, argument);
    if (argument->ruling)
        return for_host(call, argument);
    if (argument_is(argument, DIALECT_GNU, "-w") || argument_is(argument, DIALECT_CL, "w"))
        return verdict_translate(argument, STRINGS("-w"), NULL);
    if (argument_is(argument, DIALECT_CL, "nologo"))
        return verdict_drop("nvcc gives it to the host compiler by itself");
    if (argument_is(argument, DIALECT_GNU, "-pedantic") || text_equal(argument->words.items[0], "-Wpedantic"))
        return verdict_drop("the code that nvcc generates for the host would not pass it");
    if (argument_is(argument, DIALECT_GNU, "-frandom-seed=") && nvcc_has_flag(call, "--frandom-seed"))
        return verdict_drop("the wrapper derives nvcc's seed from it");
    if (argument->for_linker && host.words.count && call->windows)
        return verdict_refuse("a CUDA compile for Windows does not link; compile with /c, and then call link");
    if (host.words.count && (argument->role == ROLE_LIBRARY || argument->role == ROLE_LIBRARY_PATH))
        return verdict_translate(argument, host.words, NULL);
    return for_host(call, argument);
}

struct verdict nvcc_foreign_verdict(const struct nvcc_call *call, const struct argument *argument) {
    switch (argument->for_linker ? ROLE_LINKER : argument->role) {
    case ROLE_DEFINE:
        return verdict_translate(argument, STRINGS(definition(call, argument->value)), NULL);
    case ROLE_UNDEFINE:
        return verdict_translate(argument, STRINGS(text_concat("-U", argument->value)), NULL);
    case ROLE_INCLUDE:
    case ROLE_QUOTE_INCLUDE:
    case ROLE_SYSTEM_INCLUDE:
        return for_include(call, argument);
    case ROLE_FORCED_INCLUDE:
        return for_file(call, argument, "-include %", argument->value);
    case ROLE_INPUT:
        return for_file(call, argument, "%", argument->value);
    case ROLE_OUTPUT:
        return for_output(call, argument);
    case ROLE_MODE:
        return for_mode(call->invocation, argument);
    case ROLE_LANGUAGE:
        return verdict_translate(argument, (struct strings){0}, "nvcc gets -x cu for the sources");
    case ROLE_STANDARD:
        return for_standard(call, argument);
    case ROLE_DEPENDENCY:
        return verdict_drop(OPTION_SERVED);
    case ROLE_CUDA:
        return for_crosstool(call, argument);
    default:
        return for_other(call, argument);
    }
}

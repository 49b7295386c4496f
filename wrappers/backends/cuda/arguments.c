/* The arguments of a cl or gcc command line, for nvcc. What only the host compiler needs is already in its dialect. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

#define ODD_PATH "nvcc cannot take a path with $, a quote or a backslash in it; rename the file"

static const struct {
    const char *spellings, *nvcc;
    bool takes_value; /* for the tool that the flag names */
} crosstool_flags[] = {
    {"-Xcuda-fatbinary", "-Xfatbin=", true},
    {"-Xcuda-ptxas", "-Xptxas=", true},
    {"-fgpu-rdc -fcuda-rdc", "-rdc=true", false},
    {"-fcuda-flush-denormals-to-zero -fgpu-flush-denormals-to-zero", "--ftz=true", false},
    {"--cuda-device-link", "-dlink", false},
};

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

static bool is_include(const struct argument *argument) {
    return argument->role == ROLE_INCLUDE || argument->role == ROLE_QUOTE_INCLUDE ||
           argument->role == ROLE_SYSTEM_INCLUDE;
}

/* nvcc puts what -Xcompiler brings before its own -I options. So where one directory must go that way, all do. */
static bool includes_go_by_host(const struct nvcc_call *call, const struct invocation *invocation) {
    const char *view = call->toolchain->local.cuda_include;
    bool odd = view && is_odd_path(call, view);
    LIST_FOR_EACH(argument, *invocation)
        odd |= is_include(argument) && is_odd_path(call, argument->value);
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

static void give_to_host(const struct nvcc_call *call, struct argument *argument) {
    if (!argument->output.count)
        return;
    argument->output = nvcc_for_host(call, argument->output);
    argument->action = ACTION_TRANSLATE;
    argument->reason = argument->reason ? argument->reason : "for the host compiler";
}

static void translate_include(const struct nvcc_call *call, struct argument *argument, bool by_host) {
    const char *view = call->toolchain->local.cuda_include;
    bool system = argument->role == ROLE_SYSTEM_INCLUDE;
    if (!*argument->value)
        argument_drop(argument, "it names no directory");
    else if (system && view && os_same_file(argument->value, view))
        argument_drop(argument, "nvcc gets it with -I, which this would put behind the toolkit's unpatched headers");
    else if (!call->windows &&
             (argument->role == ROLE_QUOTE_INCLUDE || argument_is(argument, DIALECT_GNU, "-idirafter")))
        give_to_host(call, argument);
    else
        argument_translate(argument, include(call, argument->value, system, by_host), NULL);
}

static void translate_standard(const struct nvcc_call *call, const struct invocation *invocation,
                               struct argument *argument) {
    const char *year = strstr(argument->words.items[0], "++"), *name = NULL;
    if (!year || argument != invocation_last(invocation, ROLE_STANDARD)) {
        argument_drop(argument, year ? "a later standard overrides it" : "CUDA is C++");
        return;
    }
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(standards) && !known; i++) {
        known = text_among(year + 2, standards[i].years);
        if (known || nvcc_is_at_least(call, standards[i].cuda))
            name = standards[i].name;
    }
    if (call->windows && text_among(name, "c++03 c++11"))
        name = "c++14";
    struct strings output = STRINGS(text_concat("-std=", name));
    if (!call->windows && strstr(argument->words.items[0], "gnu++"))
        strings_add(&output, text_replace(host_argument(call, output.items[0]), "c++", "gnu++"));
    argument_translate(argument, output, known ? NULL : "the newest standard that this nvcc has");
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

static void translate_crosstool(struct nvcc_call *call, struct argument *argument) {
    const char *spelling = argument->option->spelling;
    call->logs |= text_equal(spelling, "--cuda_log");
    if (text_ends(spelling, "-nvcc_options") && *argument->value)
        argument_translate(argument, nvcc_option(argument->value), NULL);
    else if (selection_reads(argument))
        argument_translate(argument, (struct strings){0}, "it decides the -gencode options");
    else
        argument_drop(argument, argument->option->note);
    for (size_t i = 0; i < COUNT_OF(crosstool_flags); i++) {
        if (!text_among(spelling, crosstool_flags[i].spellings))
            continue;
        const char *value =
            crosstool_flags[i].takes_value ? nvcc_quote_tool_argument(call->windows, argument->value) : "";
        argument_translate(argument, STRINGS(text_concat(crosstool_flags[i].nvcc, value)), NULL);
    }
}

static void translate_file(const struct nvcc_call *call, struct argument *argument, const char *option,
                           const char *path) {
    struct strings output = option ? STRINGS(option) : (struct strings){0};
    path = nvcc_path(call, path);
    strings_add(&output, argument->role == ROLE_FORCED_INCLUDE ? nvcc_quote_path(path) : path);
    if (is_odd_path(call, path) && (!call->windows || argument->role == ROLE_FORCED_INCLUDE))
        argument_refuse(argument, ODD_PATH);
    else
        argument_translate(argument, output, NULL);
}

static void translate_output(const struct nvcc_call *call, const struct invocation *invocation,
                             struct argument *argument) {
    const char *path = argument->value;
    if (path != invocation->output) {
        argument_drop(argument, "it is not the output that counts");
        return;
    }
    bool is_directory = text_ends(path, "/") || text_ends(path, "\\");
    if (argument->dialect == DIALECT_CL && is_directory && invocation->inputs.count)
        path = path_join(path, path_with_suffix(path_name(invocation->inputs.items[0]), ".obj"));
    else if (argument->dialect == DIALECT_CL && !*path_suffix(path))
        path = text_concat(path, ".obj");
    translate_file(call, argument, "-o", path);
}

static void translate_mode(const struct invocation *invocation, struct argument *argument) {
    const char *spelling = argument->option->spelling;
    if (invocation_find(invocation, DIALECT_CROSSTOOL, "--cuda-device-link"))
        argument_drop(argument, "the device link makes the object");
    else if (text_among(spelling, "c -c") && invocation->mode != MODE_COMPILE)
        argument_drop(argument, "another option stops earlier");
    else if (text_among(spelling, "c -c E -E -M -MM"))
        argument_translate(argument, STRINGS(text_concat("-", spelling + (*spelling == '-'))), NULL);
    else
        argument_refuse(argument, "nvcc cannot stop there; use -c or -E, or call bin/nvcc with -ptx");
}

static void translate_other(const struct nvcc_call *call, struct argument *argument) {
    if (argument_is(argument, DIALECT_GNU, "-w") || argument_is(argument, DIALECT_CL, "w"))
        argument_translate(argument, STRINGS("-w"), NULL);
    else if (argument_is(argument, DIALECT_CL, "nologo"))
        argument_drop(argument, "nvcc gives it to the host compiler by itself");
    else if (argument_is(argument, DIALECT_GNU, "-pedantic") || text_equal(argument->words.items[0], "-Wpedantic"))
        argument_drop(argument, "the code that nvcc generates for the host would not pass it");
    else if (argument_is(argument, DIALECT_GNU, "-frandom-seed=") && nvcc_has_flag(call, "--frandom-seed"))
        argument_drop(argument, "the wrapper derives nvcc's seed from it");
    else if (argument->for_linker && argument->output.count && call->windows)
        argument_refuse(argument, "a CUDA compile for Windows does not link; compile with /c, and then call link");
    else if (argument->output.count && (argument->role == ROLE_LIBRARY || argument->role == ROLE_LIBRARY_PATH))
        argument_translate(argument, argument->output, NULL);
    else
        give_to_host(call, argument);
}

static void translate(struct nvcc_call *call, const struct invocation *invocation, struct argument *argument,
                      bool by_host) {
    switch (argument->role) {
    case ROLE_DEFINE:
        argument_translate(argument, STRINGS(definition(call, argument->value)), NULL);
        break;
    case ROLE_UNDEFINE:
        argument_translate(argument, STRINGS(text_concat("-U", argument->value)), NULL);
        break;
    case ROLE_INCLUDE:
    case ROLE_QUOTE_INCLUDE:
    case ROLE_SYSTEM_INCLUDE:
        translate_include(call, argument, by_host);
        break;
    case ROLE_FORCED_INCLUDE:
        translate_file(call, argument, "-include", argument->value);
        break;
    case ROLE_INPUT:
        translate_file(call, argument, NULL, argument->value);
        break;
    case ROLE_OUTPUT:
        translate_output(call, invocation, argument);
        break;
    case ROLE_MODE:
        translate_mode(invocation, argument);
        break;
    case ROLE_LANGUAGE:
        argument_translate(argument, (struct strings){0}, "nvcc gets -x cu for the sources");
        break;
    case ROLE_STANDARD:
        translate_standard(call, invocation, argument);
        break;
    case ROLE_DEPENDENCY:
        argument_drop(argument, "the wrapper reports the headers itself");
        break;
    case ROLE_CUDA:
        translate_crosstool(call, argument);
        break;
    default:
        translate_other(call, argument);
    }
}

void nvcc_translate(struct nvcc_call *call, struct invocation *invocation) {
    bool by_host = includes_go_by_host(call, invocation);
    LIST_FOR_EACH(argument, *invocation)
        translate(call, invocation, argument, by_host);
}

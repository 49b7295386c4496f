#include "wrappers/options/gnu_for_cl.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/library_files.h"
#include "wrappers/options/warnings.h"

#include <string.h>

static const struct {
    const char *languages, *option;
    const char *unless; /* patterns of the caller's options, without their / or - */
} defaults[] = {
    {"c", "-std=gnu17", "std=c1* std=c2* std=c8* std=c9* std=gnu1* std=gnu2* std=gnu8* std=gnu9* std:c1* std:cl*"},
    {"c++ cuda", "-std=gnu++17", "std=*++* std:c++* std -std* *nvcc_options=*std=*"},
    {"c++", "-fexceptions", "fexceptions fno-exceptions EH*"},
    {"c c++ cuda", "-finput-charset=UTF-8", "finput-charset=* source-charset:* utf-8"},
    {"c c++ cuda", "-fexec-charset=UTF-8", "fexec-charset=* execution-charset:* utf-8"},
};

static bool has_option(const struct invocation *invocation, const char *patterns) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role != ROLE_INPUT && *argument->words.items[0] &&
            text_matches_any(argument->words.items[0] + 1, patterns))
            return true;
    return false;
}

static void add_defaults(struct invocation *invocation) {
    if (invocation->tool != TOOL_CC || invocation->is_for_nvcc)
        return;
    struct strings words = {0};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (invocation_has_source(invocation, defaults[i].languages) && !has_option(invocation, defaults[i].unless))
            strings_add(&words, defaults[i].option);
    bool needs_name = !invocation->output && !invocation->is_cuda;
    if (needs_name && invocation->mode == MODE_LINK && invocation->inputs.count && !has_option(invocation, "Fe*"))
        STRINGS_ADD(&words, "-o", "a.exe");
    if (needs_name && invocation->mode == MODE_COMPILE && invocation->inputs.count == 1)
        STRINGS_ADD(&words, "-o", path_with_suffix(path_name(invocation->inputs.items[0]), ".o"));
    invocation_append(invocation, words);
}

/* gcc searches each -iquote, then each -I, then each -isystem. cl searches in the order of its command line. */
static void order_includes(struct arguments arguments) {
    struct arguments sorted = {0};
    static const enum role order[] = {ROLE_QUOTE_INCLUDE, ROLE_INCLUDE, ROLE_SYSTEM_INCLUDE};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        LIST_FOR_EACH(argument, arguments)
            if (role_is_include(argument->role) &&
                (argument->dialect == DIALECT_GNU ? argument->role : ROLE_INCLUDE) == order[i])
                LIST_ADD(&sorted, *argument);
    size_t next = 0;
    LIST_FOR_EACH(argument, arguments)
        if (next < sorted.count && role_is_include(argument->role))
            *argument = sorted.items[next++];
}

void gnu_for_cl_read(struct invocation *invocation) {
    if (!invocation_compiles(invocation))
        return;
    add_defaults(invocation);
    struct arguments arguments = invocation_arguments(invocation);
    bool has_order = false;
    LIST_FOR_EACH(argument, arguments) {
        has_order |= argument->dialect == DIALECT_GNU && role_is_include(argument->role);
        /* These also choose the runtime library, so cl takes them among its own options, whether it links or not. */
        if (argument_is(argument, DIALECT_CL, "LD") || argument_is(argument, DIALECT_CL, "LDd"))
            argument->for_linker = false;
    }
    if (has_order)
        order_includes(arguments);
}

static struct verdict overridden_by(const struct argument *winner) {
    return verdict_drop(text_format("%s overrides it", winner->words.items[0]));
}

static bool takes_back(const struct argument *argument, enum group group) {
    return argument->dialect == DIALECT_GNU && argument->option && argument->option->group == group &&
           !*argument->option->translation;
}

/* gcc lets one option quietly override another, where cl would warn, stop, or obey both. Among its own, cl decides. */
static const struct argument *overrider_of(const struct invocation *invocation, const struct argument *argument) {
    enum group group = argument->option->group;
    const struct argument *gnu = invocation->last_gnu[group], *winner = invocation_winner(invocation, group);
    if (!gnu || argument == invocation->quiet) /* gcc's -w holds wherever it stands */
        return NULL;
    if (group >= GROUP_CHAR) {
        for (const struct argument *later = argument + 1; later <= gnu && !takes_back(argument, group); later++)
            if (takes_back(later, group))
                return later;
        return NULL;
    }
    const struct argument *both = group == GROUP_SOURCE_CHARSET || group == GROUP_EXECUTION_CHARSET
                                      ? invocation_find(invocation, DIALECT_CL, "utf-8")
                                      : NULL;
    winner = both && both > winner ? both : winner;
    return winner != argument ? winner : NULL;
}

/* gcc ignores the standard of the other language. cl takes one in all. */
static bool is_for_other_language(const struct invocation *invocation, enum group group) {
    if ((group != GROUP_C && group != GROUP_CPP) ||
        (!invocation->last_gnu[GROUP_C] && !invocation->last_gnu[GROUP_CPP]))
        return false;
    return invocation_has_source(invocation, "c++") ? group == GROUP_C
                                                    : group == GROUP_CPP && invocation_has_source(invocation, "c");
}

/* cl refuses /utf-8 beside either of its halves. */
static struct verdict for_utf8(const struct invocation *invocation, const struct argument *argument) {
    const struct argument *source = invocation->last_gnu[GROUP_SOURCE_CHARSET];
    const struct argument *execution = invocation->last_gnu[GROUP_EXECUTION_CHARSET];
    if (!source && !execution)
        return verdict_pass(argument);
    if (source && execution && source > argument && execution > argument)
        return overridden_by(execution);
    struct strings words = {0};
    if (!source || source < argument)
        strings_add(&words, "/source-charset:.65001");
    if (!execution || execution < argument)
        strings_add(&words, "/execution-charset:.65001");
    return verdict_translate(argument, words, NULL);
}

static struct verdict for_own(const struct invocation *invocation, const struct argument *argument) {
    if (argument->role == ROLE_MACHINE)
        return verdict_translate(argument, STRINGS(text_replace(argument->words.items[0], "=", ":")), NULL);
    return argument_is(argument, DIALECT_CL, "utf-8") ? for_utf8(invocation, argument) : verdict_pass(argument);
}

static struct verdict for_output(const struct invocation *invocation, const struct argument *output) {
    const char *path = output->value, *reason = NULL;
    if (invocation->tool == TOOL_LINK || invocation->tool == TOOL_LIB)
        return verdict_translate(output, STRINGS(text_concat("/OUT:", path)), NULL);
    if (invocation->mode == MODE_LINK && invocation->tool != TOOL_ML)
        return verdict_translate(output, STRINGS(text_concat("/Fe", path)), NULL);
    if (!*path_suffix(path) && os_stat(path).kind <= OS_FILE && invocation->tool != TOOL_ML) {
        path = text_concat(path, ".");
        reason = "the dot keeps cl from adding a suffix";
    }
    return verdict_translate(output, option_fill(invocation->mode == MODE_PREPROCESS ? "/P /Fi%" : "/Fo%", path, ""),
                             reason);
}

static struct verdict for_library(const struct invocation *invocation, const struct argument *argument) {
    const char *name = *argument->value == ':' ? argument->value + 1 : text_concat(argument->value, ".lib");
    const char *path = library_file_in(&invocation->libraries->callers, name);
    return verdict_translate(argument, STRINGS(path && !text_equal(path_name(path), name) ? path : name), NULL);
}

static struct verdict for_warning(const struct invocation *invocation, const struct argument *argument) {
    /* cl cannot spare a warning from /WX, except by silence. */
    static const char *const forms[][2] = {{"no-error=", "/wd"}, {"error=", "/we"}, {"no-", "/wd"}, {"", "/w1"}};
    size_t form = 0;
    while (!text_after(argument->value, forms[form][0]))
        form++;
    const struct warning *warning = warning_named(argument->value + strlen(forms[form][0]));
    if (!warning)
        return verdict_of_row(argument);
    if (invocation->quiet && !text_equal(forms[form][1], "/wd"))
        return overridden_by(invocation->quiet);
    struct strings words = text_split(warning->numbers, " ");
    LIST_FOR_EACH(number, words)
        *number = text_concat(forms[form][1], *number);
    return verdict_produce(argument, &cl_options, words, NULL);
}

/* Under Wine cl knows a character set only by the number of its code page. */
static const char *code_page_of(const char *charset) {
    static const char *const pages[][2] = {{"utf-8 utf8", "65001"}, {"iso-8859-1 latin1", "28591"},
                                           {"gbk", "936"},          {"shift_jis sjis", "932"},
                                           {"big5", "950"},         {"ascii us-ascii", "20127"}};
    const char *name = text_lower(charset);
    const char *page = text_after(name, text_after(name, "cp") ? "cp" : "windows-");
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (text_among(name, pages[i][0]))
            page = pages[i][1];
    return page ? text_concat(".", page) : charset;
}

/* What follows AVX in the /arch that an argument amounts to; NULL if there is none. */
static const char *avx_of(const struct argument *argument) {
    if (argument->role != ROLE_MACHINE || argument->for_linker || !argument->option->translation)
        return NULL;
    return text_after(argument->dialect == DIALECT_GNU
                          ? argument->option->translation + (*argument->option->translation != 0)
                          : argument->option->spelling,
                      "arch:AVX");
}

/* GNU's instruction sets add up, where cl obeys only its last /arch. */
static const struct argument *highest_arch(const struct invocation *invocation) {
    const struct argument *highest = NULL;
    LIST_FOR_EACH(argument, *invocation)
        if (avx_of(argument) && (!highest || argument->dialect != DIALECT_GNU ||
                                 text_compare_versions(avx_of(argument), avx_of(highest)) > 0))
            highest = argument;
    return highest;
}

static struct verdict for_compiler(const struct invocation *invocation, const struct argument *argument) {
    const struct option *row = argument->option;
    const struct argument *highest = avx_of(argument) ? highest_arch(invocation) : argument;
    const char *value = argument->value, *translation = row->translation, *reason = row->note;
    if (highest != argument)
        return verdict_drop(text_format("/arch:AVX%s takes its place", avx_of(highest)));
    if (row->group == GROUP_LEVEL && invocation->quiet)
        return overridden_by(invocation->quiet);
    if (text_equal(row->spelling, "-W"))
        return for_warning(invocation, argument);
    if (text_equal(translation, "$"))
        return invocation->tool == TOOL_CC
                   ? verdict_refuse("it is an unknown option, or one that cl has no equivalent for")
                   : verdict_of_row(argument);
    if (argument->role == ROLE_LANGUAGE && text_among(value, "c c++ c-header c++-header")) {
        translation = text_after(value, "c++") ? "/TP" : "/TC";
        reason = NULL;
    } else if (argument->role == ROLE_FORCED_INCLUDE && file_exists(value) && !invocation->is_cuda) {
        value = path_absolute(value);
        reason = "cl would look beside the source";
    } else if (text_equal(row->spelling, "-P") && invocation->mode == MODE_PREPROCESS) {
        translation = "/EP";
        reason = NULL;
    } else if (row->group == GROUP_SOURCE_CHARSET || row->group == GROUP_EXECUTION_CHARSET) {
        value = code_page_of(value);
    }
    if (!translation || !*translation)
        return verdict_of_row(argument);
    return verdict_produce(argument, &cl_options, option_fill(translation, value, ""), reason);
}

struct verdict gnu_for_cl_verdict(const struct invocation *invocation, const struct argument *argument) {
    enum group group = argument->option->group;
    if (argument->is_produced) /* what an option only implies gives way to any that says it, wherever that stands */
        return argument->is_implied && invocation_winner(invocation, group) ? verdict_drop(NULL)
                                                                            : verdict_pass(argument);
    if (is_for_other_language(invocation, group))
        return verdict_drop("it is a standard of the other language");
    const struct argument *overrider = overrider_of(invocation, argument);
    if (overrider)
        return overridden_by(overrider);
    if (argument->dialect != DIALECT_GNU)
        return for_own(invocation, argument);
    if (argument->role == ROLE_OUTPUT)
        return for_output(invocation, argument);
    if (argument_is(argument, DIALECT_GNU, "-l"))
        return for_library(invocation, argument);
    return invocation_compiles(invocation) && !argument->for_linker ? for_compiler(invocation, argument)
                                                                    : verdict_of_row(argument);
}

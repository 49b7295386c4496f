#include "wrappers/options/gnu_for_cl.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/pattern.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/gnu_overrides.h"
#include "wrappers/options/library_files.h"
#include "wrappers/options/warnings.h"

#include <string.h>

static const struct {
    const char *languages, *option;
    const char *unless; /* patterns of the caller's options, without their / or - */
} defaults[] = {
    {"c", "-std=gnu17", "std=c1* std=c2* std=c8* std=c9* std=gnu1* std=gnu2* std=gnu8* std=gnu9* std:c1* std:cl*"},
    {"c++", "-std=gnu++17", "std=*++* std:c++*"},
    {"c++", "-fexceptions", "fexceptions fno-exceptions EH*"},
    {"c c++", "-finput-charset=UTF-8", "finput-charset=* source-charset:* utf-8"},
    {"c c++", "-fexec-charset=UTF-8", "fexec-charset=* execution-charset:* utf-8"},
};

static bool has_option(const struct invocation *invocation, const char *patterns) {
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role != ROLE_INPUT && *argument->words.items[0] &&
            pattern_matches_any(argument->words.items[0] + 1, patterns))
            return true;
    return false;
}

static bool has_source(const struct invocation *invocation, const char *languages) {
    LIST_FOR_EACH(argument, *invocation) {
        const char *language = argument->role == ROLE_INPUT ? invocation_language_of(invocation, argument) : NULL;
        if (language && text_among(language, languages))
            return true;
    }
    return false;
}

void gnu_for_cl_add_defaults(struct invocation *invocation) {
    if (invocation->tool != TOOL_CC || invocation->is_cuda)
        return;
    struct strings words = {0};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (has_source(invocation, defaults[i].languages) && !has_option(invocation, defaults[i].unless))
            strings_add(&words, defaults[i].option);
    if (!invocation->output && invocation->mode == MODE_LINK && invocation->inputs.count &&
        !has_option(invocation, "Fe*"))
        STRINGS_ADD(&words, "-o", "a.exe");
    if (!invocation->output && invocation->mode == MODE_COMPILE && invocation->inputs.count == 1)
        STRINGS_ADD(&words, "-o", path_with_suffix(path_name(invocation->inputs.items[0]), ".o"));
    if (words.count)
        invocation_append(invocation, words);
}

static void refine_output(const struct invocation *invocation, struct argument *output) {
    const char *path = output->value;
    if (invocation->tool == TOOL_LINK || invocation->tool == TOOL_LIB)
        argument_translate(output, STRINGS(text_concat("/OUT:", path)), NULL);
    else if (invocation->mode == MODE_LINK && invocation->tool != TOOL_ML)
        argument_translate(output, STRINGS(text_concat("/Fe", path)), NULL);
    else if (*path_suffix(path) || os_stat(path).kind > OS_FILE || invocation->tool == TOOL_ML)
        argument_translate(
            output, invocation->mode == MODE_PREPROCESS ? STRINGS("/P", text_concat("/Fi", path)) : output->output,
            NULL);
    else
        argument_translate(output,
                           invocation->mode == MODE_PREPROCESS ? STRINGS("/P", text_format("/Fi%s.", path))
                                                               : STRINGS(text_format("/Fo%s.", path)),
                           "the dot keeps cl from adding a suffix");
}

static void refine_warning(struct argument *argument) {
    static const char *const forms[][2] = {{"no-error=", NULL}, {"error=", "/we"}, {"no-", "/wd"}, {"", "/w1"}};
    size_t form = 0;
    while (!text_after(argument->value, forms[form][0]))
        form++;
    const struct warning *warning = warning_named(argument->value + strlen(forms[form][0]));
    if (!warning)
        return;
    struct strings output = text_split(warning->numbers, " ");
    LIST_FOR_EACH(number, output) /* cl cannot spare a warning from /WX, except by silence */
        *number = text_concat(forms[form][1] ? forms[form][1] : "/wd", *number);
    argument_translate(argument, output, NULL);
}

static void refine_library(const struct invocation *invocation, struct argument *argument) {
    const char *name = *argument->value == ':' ? argument->value + 1 : text_concat(argument->value, ".lib");
    const char *path = library_file_of_caller(invocation, name);
    argument_translate(argument, STRINGS(path && !text_equal(path_name(path), name) ? path : name), NULL);
}

/* Under Wine cl knows a character set only by the number of its code page. */
static void refine_charset(struct argument *argument) {
    static const char *const pages[][2] = {{"utf-8 utf8", "65001"}, {"iso-8859-1 latin1", "28591"},
                                           {"gbk", "936"},          {"shift_jis sjis", "932"},
                                           {"big5", "950"},         {"ascii us-ascii", "20127"}};
    const char *name = text_lower(argument->value);
    const char *page = text_after(name, text_after(name, "cp") ? "cp" : "windows-");
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        if (text_among(name, pages[i][0]))
            page = pages[i][1];
    if (page)
        argument_translate(argument, option_fill(argument->option->translation, text_concat(".", page), ""), NULL);
}

static void refine(const struct invocation *invocation, struct argument *argument) {
    const char *spelling = argument->option->spelling;
    if (argument->role == ROLE_OUTPUT) {
        refine_output(invocation, argument);
    } else if (text_equal(spelling, "-l") && argument->output.count) {
        refine_library(invocation, argument);
    } else if (!invocation_compiles(invocation) || argument->for_linker) {
        return;
    } else if (argument->role == ROLE_LANGUAGE && text_among(argument->value, "c c++ c-header c++-header")) {
        argument_translate(argument, STRINGS(text_after(argument->value, "c++") ? "/TP" : "/TC"), NULL);
    } else if (argument->role == ROLE_FORCED_INCLUDE && file_exists(argument->value) && !invocation->is_cuda) {
        argument->value = path_absolute(argument->value);
        argument_translate(argument, STRINGS(text_concat("/FI", argument->value)), "cl would look beside the source");
    } else if (text_equal(spelling, "-P") && invocation->mode == MODE_PREPROCESS) {
        argument_translate(argument, STRINGS("/EP"), NULL);
    } else if (text_ends(spelling, "-charset=")) {
        refine_charset(argument);
    } else if (text_equal(spelling, "-W")) {
        refine_warning(argument);
    } else if (text_among(spelling, "-f -m") && invocation->tool == TOOL_CC) {
        argument_refuse(argument, "it is an unknown option, or one that cl has no equivalent for");
    }
}

static bool is_searched(const struct argument *argument) {
    return argument->role == ROLE_INCLUDE || argument->role == ROLE_QUOTE_INCLUDE ||
           argument->role == ROLE_SYSTEM_INCLUDE;
}

/* gcc searches each -iquote, then each -I, then each -isystem. cl searches in the order of its command line. */
static void order_includes(struct invocation *invocation) {
    static const enum role order[] = {ROLE_QUOTE_INCLUDE, ROLE_INCLUDE, ROLE_SYSTEM_INCLUDE};
    struct invocation sorted = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        LIST_FOR_EACH(argument, *invocation)
            if (is_searched(argument) && (argument->dialect == DIALECT_GNU ? argument->role : ROLE_INCLUDE) == order[i])
                LIST_ADD(&sorted, *argument);
    for (size_t i = 0, next = 0; next < sorted.count; i++)
        if (is_searched(&invocation->items[i]))
            invocation->items[i] = sorted.items[next++];
}

void gnu_for_cl_refine(struct invocation *invocation) {
    bool has_flags = false;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_MACHINE && argument->dialect == DIALECT_CL && strchr(argument->words.items[0], '='))
            argument_translate(argument, STRINGS(text_replace(argument->words.items[0], "=", ":")), NULL);
        if (argument->dialect != DIALECT_GNU || !argument->option)
            continue;
        refine(invocation, argument);
        has_flags |= argument->role != ROLE_DEPENDENCY;
    }
    if (!has_flags || !invocation_compiles(invocation))
        return;
    order_includes(invocation);
    gnu_overrides_apply(invocation);
}

static bool hides_a_header(const char *directory, struct strings system_folders) {
    struct strings names = os_list(directory);
    LIST_FOR_EACH(name, names)
        LIST_FOR_EACH(folder, system_folders)
            if (file_exists(path_join(*folder, *name)) && file_exists(path_join(directory, *name)))
                return true;
    return false;
}

struct strings translate_late_includes(struct invocation *invocation, struct strings system_folders) {
    struct strings late = {0};
    LIST_FOR_EACH(argument, *invocation) {
        if (argument_is(argument, DIALECT_GNU, "-idirafter") ||
            (argument->role == ROLE_QUOTE_INCLUDE && hides_a_header(argument->value, system_folders))) {
            strings_add(&late, argument->value);
            argument_drop(argument, "it goes to the end of INCLUDE, behind the system's headers");
        }
    }
    return late;
}

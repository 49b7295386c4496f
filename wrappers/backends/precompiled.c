#include "wrappers/backends/precompiled.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "wrappers/backends/shadows.h"
#include "wrappers/run/includes.h"
#include "wrappers/run/launcher.h"
#include "wrappers/run/probes.h"

#include <string.h>

enum { RECORD_LIMIT = 64 * MEBIBYTE };

/* What decides the meaning of a header. */
struct conditions {
    struct strings options;  /* in order */
    struct strings macros;   /* the last word on each; Bazel's order depends on that of `deps` */
    struct strings searches; /* the options that name folders */
    struct strings folders;
};

static const char *macro_name(const char *definition) {
    return text_copy(definition, strcspn(definition, "=#"));
}

/* These differ for each source or target, and leave a header's meaning alone. */
static bool is_incidental(const struct argument *argument) {
    const char *word = argument->words.items[0];
    if (text_after(word, "/clang:"))
        word = text_after(word, "/clang:");
    enum role role = argument->role;
    return role == ROLE_INPUT || role == ROLE_OUTPUT || role == ROLE_MODE || role == ROLE_DEPENDENCY ||
           role == ROLE_PRECOMPILED || text_after(word, "-frandom-seed=") || text_after(word, "-fmodule-name=") ||
           text_after(word, "-fmodule-map-file=");
}

static struct conditions conditions_of(const struct invocation *invocation) {
    struct conditions conditions = {0};
    struct string_set macros = {0};
    for (size_t i = invocation->count; i-- > 0;) {
        const struct argument *argument = &invocation->items[i];
        bool is_macro = argument->role == ROLE_DEFINE || argument->role == ROLE_UNDEFINE;
        if (is_macro && string_set_add(&macros, macro_name(argument->value)))
            strings_add(&conditions.macros, text_concat(argument->role == ROLE_DEFINE ? "-D" : "-U", argument->value));
    }
    LIST_FOR_EACH(argument, *invocation) {
        enum role role = argument->role;
        if (role_is_include(role)) {
            strings_add(&conditions.searches, strings_join(argument->words, ""));
            strings_add_new(&conditions.folders, path_normalize(argument->value));
        } else if (role != ROLE_DEFINE && role != ROLE_UNDEFINE && !is_incidental(argument)) {
            strings_add(&conditions.options, strings_join(argument->words, " "));
        }
    }
    return conditions;
}

static const char *first_missing(struct strings wanted, struct strings present) {
    LIST_FOR_EACH(each, wanted)
        if (!strings_contain(present, *each))
            return *each;
    return NULL;
}

/* Why the two disagree, or NULL. */
static const char *disagreement(const struct conditions *made, const struct conditions *own) {
    const char *word = first_missing(own->options, made->options);
    if (word || (word = first_missing(own->macros, made->macros)))
        return text_format("this compile has %s, which the precompiled_header lacks; give both the same flags", word);
    if ((word = first_missing(made->options, own->options)) || (word = first_missing(made->macros, own->macros)) ||
        (word = first_missing(made->searches, own->searches)))
        return text_format("the precompiled_header has %s, which this compile lacks; give both the same flags", word);
    if (!text_equal(strings_join(made->options, "\n"), strings_join(own->options, "\n")))
        return "the precompiled_header has its flags in another order; give both the same list";
    return NULL;
}

/* A precompiled header holds absolute paths. In its .d file, which only we read, this stands for the working directory
 * as the compiler spells it. */
static const char *directory_mark(const struct toolchain *toolchain) {
    const char *directory = OS_IS_WINDOWS ? os_working_directory() : "/proc/self/cwd";
    if (toolchain->settings.backend->launch == LAUNCH_WINDOWS)
        directory = launcher_for_tools(toolchain, VIEW_SHORT)->directory;
    return text_concat(PRECOMPILING_OPTION "=", strings_join(text_split(text_lower(directory), "/\\:"), ","));
}

/* Makes the compile use this form of the header, or returns why it cannot. */
static const char *try_form(const struct toolchain *toolchain, struct invocation *invocation, const struct json *form) {
    struct invocation making = invocation_parse(invocation->name, json_texts(json_member(form, "flags")));
    struct conditions made = conditions_of(&making), own = conditions_of(invocation);
    const char *reason = disagreement(&made, &own);
    if (reason)
        return reason;

    struct header_search search = {.folders = made.folders, .system_folders = toolchain_header_folders(toolchain)};
    const char *makefile = json_member_text(form, "makefile"), *mark = directory_mark(toolchain);
    struct strings read = includes_parse_makefile(makefile ? file_read_text(makefile, ".d file", RECORD_LIMIT) : "");
    if (!strings_contain(read, mark))
        return "it was made in a directory of another name; run all actions in one place, or build with "
               "--features=-precompiled_headers";
    LIST_FOR_EACH(path, read)
        if (text_after(*path, PROBED_MARK))
            strings_add(&search.probed, text_after(*path, PROBED_MARK));
        else if (!text_equal(*path, mark))
            strings_add(&search.headers, *path);
    const char *shadow = shadows_find(&search, own.folders, path_normalize(path_parent(invocation->inputs.items[0])));
    if (shadow)
        return text_format("%s may hide one of its headers, or be one that it asks for; add that file's library to the "
                           "precompiled_header's deps",
                           shadow);

    strings_extend(&invocation->also_read, search.headers);
    strings_extend(&invocation->also_read, json_texts(json_member(form, "files")));
    invocation_append(invocation, json_texts(json_member(form, "use")));
    return NULL;
}

static const char *source_language(const struct invocation *invocation) {
    const struct argument *source = invocation_last(invocation, ROLE_INPUT);
    const char *language =
        source && invocation_compiles(invocation) ? invocation_language_of(invocation, source) : NULL;
    return language && invocation->is_cuda ? "cuda" : language;
}

/* Returns whether the compile now has a precompiled form. */
static bool choose_form(const struct toolchain *toolchain, struct invocation *invocation, const char *header) {
    const char *path = text_concat(header, ".json"), *reason = NULL;
    const struct json *record = json_parse(file_read_text(path, "record of a precompiled header", RECORD_LIMIT));
    const struct json *forms = json_member(record, "forms");
    if (!forms)
        fail("%s is not the record of a precompiled header; build it with the rule precompiled_header", path);
    strings_add(&invocation->also_read, path);
    if (!text_equal(json_member_text(record, "language"), source_language(invocation)))
        return false;
    bool wants_pic = strings_contain(conditions_of(invocation).options, "-fPIC");
    LIST_FOR_EACH(form, *forms) {
        const char *obstacle = try_form(toolchain, invocation, form);
        if (!obstacle)
            return true;
        bool is_pic = strings_contain(json_texts(json_member(form, "flags")), "-fPIC");
        if (!reason || is_pic == wants_pic) /* the other form differs in that alone, or in that too */
            reason = obstacle;
    }
    if (reason)
        warn("%s is compiled without its precompiled header: %s", invocation->inputs.items[0], reason);
    return false;
}

void precompiled_read(const struct toolchain *toolchain, struct invocation *invocation) {
    if (invocation_find(invocation, DIALECT_CROSSTOOL, PRECOMPILING_OPTION))
        strings_add(&invocation->also_read, directory_mark(toolchain));
    const struct argument *option = invocation_find(invocation, DIALECT_CROSSTOOL, PRECOMPILED_OPTION);
    const char *header = option ? option->value : NULL;
    const char *language = header ? source_language(invocation) : NULL;
    if (!language || !text_among(language, "c c++ cuda"))
        return;
    bool makes_object = invocation->mode == MODE_COMPILE && toolchain->purpose != PURPOSE_EDITOR;
    if (!makes_object || !choose_form(toolchain, invocation, header))
        invocation_append(invocation, invocation->tool == TOOL_CL ? STRINGS(text_concat("/FI", header))
                                                                  : STRINGS("-include", header));
}

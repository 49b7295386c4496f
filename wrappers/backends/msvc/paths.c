#include "wrappers/backends/msvc/paths.h"

#include "wrappers/backends/msvc/host.h"
#include "wrappers/base/encoding.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/legacy.h"

#include <string.h>

/* An alias shows in __FILE__, so a directory gets one only when it leaves less than this for the names inside. */
enum { ROOM_FOR_NAMES = 60 };

size_t msvc_path_length(const char *path) {
    /* Windows measures a relative path before it resolves "..". */
    const char *text = msvc_host_path(path_join(os_working_directory(), path));
    size_t length = 0;
    while (*text)
        length += encoding_next(&text) > 0xFFFF ? 2 : 1;
    return length;
}

static const char *make_alias(const struct msvc_paths *paths, struct plan *plan, const char *directory) {
    if (OS_IS_WINDOWS)
        return os_short_path(path_absolute(directory));
    const char *link = path_join(plan_temporary(plan), text_format("alias%zu.d", paths->count));
    return plan->rehearsal || os_symbolic_link(path_join(os_working_directory(), directory), link) ? link : directory;
}

static const char *shorten_directory(struct msvc_paths *paths, struct plan *plan, const char *directory) {
    const char *alias = make_alias(paths, plan, directory);
    if (msvc_path_length(alias) >= msvc_path_length(directory))
        return directory;
    LIST_ADD(paths, (struct msvc_alias){path_with_backslashes(msvc_host_path(alias)), directory});
    return alias;
}

static const char *fit_file(struct msvc_paths *paths, struct plan *plan, const char *path) {
    if (msvc_path_length(path) <= MSVC_PATH_LIMIT)
        return path;
    const char *fitted = text_format("%s/%s", shorten_directory(paths, plan, path_parent(path)), path_name(path));
    if (msvc_path_length(fitted) <= MSVC_PATH_LIMIT)
        return fitted;
    strings_add(&paths->too_long, path);
    return path;
}

static const char *fit_directory(struct msvc_paths *paths, struct plan *plan, const char *path) {
    return msvc_path_length(path) + ROOM_FOR_NAMES > MSVC_PATH_LIMIT ? shorten_directory(paths, plan, path) : path;
}

/* The argument's path, fitted to the limit; NULL if it has none. */
static const char *fit(struct msvc_paths *paths, struct plan *plan, const struct argument *argument) {
    switch (argument->role) {
    case ROLE_INCLUDE:
    case ROLE_QUOTE_INCLUDE:
    case ROLE_SYSTEM_INCLUDE:
        strings_add(&paths->includes, fit_directory(paths, plan, argument->value));
        return paths->includes.items[paths->includes.count - 1];
    case ROLE_LIBRARY_PATH:
        return fit_directory(paths, plan, argument->value);
    case ROLE_INPUT:
    case ROLE_OUTPUT:
    case ROLE_PATH:
    case ROLE_FORCED_INCLUDE:
        return fit_file(paths, plan, argument->value);
    default:
        return NULL;
    }
}

/* Where an absolute Linux path starts in a word that no table explains, or NULL. */
static const char *linux_path_in(const char *word) {
    if (*word == '/' && strchr(word + 1, '/') && directory_exists(path_parent(word)))
        return word;
    for (const char *mark = word; (mark = strpbrk(mark, ":=@")); mark++)
        if (mark[1] == '/' && mark - word > 1 && strchr(mark + 2, '/') && directory_exists(path_parent(mark + 1)))
            return mark + 1;
    return NULL;
}

static const char *with_tail(const char *word, const char *tail, const char *replacement) {
    return text_concat(text_copy(word, strlen(word) - strlen(tail)), msvc_host_path(replacement));
}

static const char *translate_word(const struct argument *argument, const char *word, const char *fitted) {
    if (fitted && text_ends(word, argument->value))
        return with_tail(word, argument->value, fitted);
    const char *path = OS_IS_WINDOWS || argument->role == ROLE_DEFINE ? NULL : linux_path_in(word);
    return path ? with_tail(word, path, path) : word;
}

struct msvc_paths msvc_paths_translate(struct invocation *invocation, struct plan *plan) {
    struct msvc_paths paths = {0};
    LIST_FOR_EACH(argument, *invocation) {
        if (!argument->output.count)
            continue;
        const char *fitted = *argument->value ? fit(&paths, plan, argument) : NULL;
        struct strings output = {0};
        bool changed = false;
        LIST_FOR_EACH(word, argument->output) {
            /* The value comes last, and a short one may also end the option before it. */
            strings_add(&output, translate_word(argument, *word, word + 1 == word_end ? fitted : NULL));
            changed |= !text_equal(output.items[output.count - 1], *word);
        }
        if (!changed)
            continue;
        bool aliased = fitted && fitted != argument->value;
        if (argument->by_setting || argument->warns)
            argument->output = output;
        else
            argument_translate(argument, output,
                               aliased ? "Microsoft's tools take no path over 260 characters" : "the path under Wine");
    }
    return paths;
}

const char *msvc_paths_restore(const struct msvc_paths *paths, const char *line) {
    LIST_FOR_EACH(entry, *paths) {
        /* Older compilers print paths in lower case. */
        const char *lower = text_lower(text_replace(line, "/", "\\"));
        const char *found = strstr(lower, text_lower(text_concat(entry->alias, "\\")));
        if (found) {
            size_t start = (size_t)(found - lower);
            return text_format("%.*s%s%s", (int)start, line, msvc_host_path(entry->original),
                               line + start + strlen(entry->alias));
        }
    }
    return line;
}

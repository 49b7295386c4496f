#include "wrappers/backends/msvc/paths.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/legacy.h"

#include <string.h>

/* An alias shows in __FILE__, so a directory gets one only when it leaves less than this for the names inside. */
enum { ROOM_FOR_NAMES = 60 };

static size_t wide_length(const char *text) {
    size_t length = 0;
    while (*text)
        length += encoding_next(&text) > 0xFFFF ? 2 : 1;
    return length;
}

size_t msvc_path_length(const struct launcher *launcher, const char *path) {
    /* Windows measures a relative path before it resolves "..". */
    return path_is_absolute(path) ? wide_length(launcher_to_tool(launcher, path))
                                  : wide_length(launcher->directory) + 1 + wide_length(path);
}

static bool is_directory(enum role role) {
    return role_is_include(role) || role == ROLE_LIBRARY_PATH;
}

static bool has_path(const struct argument *argument) {
    enum role role = argument->role;
    bool is_file = role == ROLE_INPUT || role == ROLE_OUTPUT || role == ROLE_PATH || role == ROLE_FORCED_INCLUDE ||
                   role == ROLE_LIBRARY;
    return (is_file || is_directory(role)) && *argument->value;
}

static size_t room_for(const struct argument *argument) {
    return is_directory(argument->role) ? ROOM_FOR_NAMES : 0;
}

/* A source wants room too, for the headers that it names from its own directory. */
static bool all_fit(const struct launcher *launcher, struct arguments arguments) {
    LIST_FOR_EACH(argument, arguments)
        if (has_path(argument) && msvc_path_length(launcher, argument->value) + ROOM_FOR_NAMES > MSVC_PATH_LIMIT)
            return false;
    return true;
}

static void add_alias(struct msvc_paths *paths, const char *alias, const char *original) {
    LIST_FOR_EACH(entry, *paths)
        if (text_equal(entry->alias, alias))
            return;
    LIST_ADD(paths, (struct msvc_alias){alias, original});
}

/* ".." cannot leave a drive, so the drive's root is as high up as the limit allows. */
static const char *on_own_drive(struct msvc_paths *paths, const char *path, size_t room) {
    const char *rest = path + 1;
    while ((rest = strchr(rest, '/')) && strlen("E:") + wide_length(rest) + room > MSVC_PATH_LIMIT)
        rest++;
    const char *root = rest ? text_copy(path, (size_t)(rest - path)) : NULL;
    if (!root || strstr(rest, "/..") || !launcher_add_drive(paths->launcher, root))
        return path;
    add_alias(paths, text_copy(launcher_to_tool(paths->launcher, path_absolute(root)), strlen("E:")), root);
    return text_concat(path_absolute(root), rest);
}

static const char *by_short_name(struct msvc_paths *paths, const char *path, size_t room) {
    const char *directory = room ? path : path_parent(path), *alias = os_short_path(path_absolute(directory));
    if (msvc_path_length(paths->launcher, alias) >= msvc_path_length(paths->launcher, directory))
        return path;
    add_alias(paths, path_with_backslashes(alias), directory);
    return room ? alias : text_format("%s/%s", alias, path_name(path));
}

static const char *fit(struct msvc_paths *paths, const char *path, size_t room) {
    if (msvc_path_length(paths->launcher, path) + room <= MSVC_PATH_LIMIT)
        return path;
    const char *fitted = paths->launcher->wine ? on_own_drive(paths, path, room) : by_short_name(paths, path, room);
    if (room || msvc_path_length(paths->launcher, fitted) <= MSVC_PATH_LIMIT)
        return fitted;
    strings_add(&paths->too_long, path);
    return path;
}

/* An absolute path may reach the working directory through a link, or by its long name. */
static const char *through_working_directory(const struct launcher *launcher, const char *path) {
    const char *here = OS_IS_WINDOWS ? path_normalize(launcher->directory) : launcher->host_directory;
    if (!path_is_absolute(path) || path_inside(path_normalize(path), here) || strstr(path, ".."))
        return path;
    for (const char *end = path + strlen(path); end > path + strlen("C:"); end--)
        if ((!*end || path_is_separator(*end)) && os_same_file(text_copy(path, (size_t)(end - path)), here))
            return text_concat(here, end);
    return path;
}

static const char *with_tail(const struct launcher *launcher, const char *word, const char *tail, const char *path) {
    path = launcher_to_tool(launcher, path);
    return text_equal(path, tail) ? word : text_format("%.*s%s", (int)(strlen(word) - strlen(tail)), word, path);
}

/* In a word that no table explains, a Linux path needs a drive only where it could be taken for an option. */
static const char *translate_word(const struct launcher *launcher, const struct argument *argument, const char *word) {
    if (!launcher->wine || !*word || argument->role == ROLE_DEFINE)
        return word;
    const char *map = text_after(word + 1, "pathmap:"), *name = map ? strchr(map, '=') : NULL;
    if (name) /* its path is compared as text */
        return text_format("/pathmap:%s%s", launcher_to_tool(launcher, text_copy(map, (size_t)(name - map))), name);
    bool is_path = *word == '/' && strchr(word + 1, '/') && directory_exists(path_parent(word));
    return is_path ? launcher_to_tool(launcher, word) : word;
}

static void translate(struct msvc_paths *paths, struct argument *argument, bool hides_directory) {
    const struct launcher *launcher = paths->launcher;
    const char *path = has_path(argument) ? argument->value : NULL;
    if (path && hides_directory)
        path = through_working_directory(launcher, path);
    const char *fitted = path ? fit(paths, path, room_for(argument)) : NULL;
    if (fitted && role_is_include(argument->role))
        strings_add(&paths->includes, fitted);
    struct strings output = {0};
    bool changed = false;
    LIST_FOR_EACH(word, argument->words) {
        /* The value comes last, and a short one may also end the option before it. */
        bool has_value = fitted && word + 1 == word_end && text_ends(*word, argument->value);
        const char *translated = has_value ? with_tail(launcher, *word, argument->value, fitted) : *word;
        strings_add(&output, text_equal(translated, *word) ? translate_word(launcher, argument, *word) : translated);
        changed |= !text_equal(output.items[output.count - 1], *word);
    }
    argument->words = output;
    if (changed && !argument->ruling)
        argument->reason =
            fitted != path ? "Microsoft's tools take no path over 259 characters" : "the path as the tool sees it";
}

static struct launcher *choose_launcher(const struct toolchain *toolchain, struct arguments arguments,
                                        enum launcher_view view, bool hides_directory) {
    struct launcher *launcher = launcher_for_tools(toolchain, view);
    if (launcher->wine && !all_fit(launcher, arguments)) {
        struct launcher *roomy = launcher_for_tools(toolchain, VIEW_FIXED);
        return strlen(roomy->directory) < strlen(launcher->directory) ? roomy : launcher;
    }
    /* /pathmap ends its path at the first "=", which no 8.3 name has. */
    if (!launcher->wine && hides_directory && strchr(launcher->directory, '='))
        launcher->directory = path_native(os_short_path(launcher->host_directory));
    return launcher;
}

struct msvc_paths msvc_paths_translate(const struct toolchain *toolchain, struct arguments arguments,
                                       enum launcher_view view, bool hides_directory) {
    struct msvc_paths paths = {.launcher = choose_launcher(toolchain, arguments, view, hides_directory)};
    LIST_FOR_EACH(argument, arguments)
        translate(&paths, argument, hides_directory);
    return paths;
}

static const char *restore(const char *line, const char *alias, const char *original) {
    /* Older compilers print paths in lower case. */
    const char *lower = text_lower(text_replace(line, "/", "\\"));
    const char *found = strstr(lower, text_lower(text_concat(alias, "\\")));
    int start = found ? (int)(found - lower) : 0;
    return found ? text_format("%.*s%s%s", start, line, original, line + start + strlen(alias)) : line;
}

const char *msvc_paths_restore(const struct msvc_paths *paths, const char *line) {
    const struct launcher *launcher = paths->launcher;
    if (launcher->wine)
        return line;
    LIST_FOR_EACH(entry, *paths)
        line = restore(line, entry->alias, entry->original);
    const char *here = path_native(launcher->host_directory);
    return text_equal(here, launcher->directory) ? line : restore(line, launcher->directory, here);
}

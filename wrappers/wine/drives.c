#include "wrappers/wine/drives.h"

#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/wine.h"

#include <string.h>

/* Not "~", for which cl would look up the long form of every path. */
#define LEVEL "-"
enum { SHORT_LIMIT = 120, REAL_LIMIT = 200, FIXED_LEVELS = 12, MOST_LEVELS = 48 };

/* Windows has no such names, cmd.exe expands "%", a search path splits at ";", and cl's /pathmap at "=". */
static bool is_plain(const char *path) {
    for (const char *at = path; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\:*?<>|%;=", *at) || (strchr(". ", *at) && strchr("/", at[1])))
            return false;
    return encoding_is_utf8(path);
}

bool wine_drives_can_name(const char *path) {
    return strlen(path) <= REAL_LIMIT && is_plain(path_normalize(path));
}

static const char *ancestor(const char *directory, unsigned steps) {
    while (steps--)
        directory = path_parent(directory);
    return directory;
}

/* No action of Bazel's may look above the folder of its execroot, which keeps the mirrors few and small. */
static bool is_top(const char *directory) {
    return text_equal(directory, "/") || text_equal(path_name(directory), "execroot");
}

void wine_drives_name_directory(struct launcher *launcher) {
    const char *host = launcher->host_directory;
    /* A precompiled header holds absolute paths, so the generated toolchain's actions see one name on any worker. */
    bool is_action = launcher->view != VIEW_REAL && os_variable("VCWRAP_DECLARED");
    bool is_execroot = is_action || text_equal(path_name(path_parent(host)), "execroot");
    bool fits = launcher->view == VIEW_REAL ? wine_drives_can_name(host)
                                            : !is_execroot && strlen(host) <= SHORT_LIMIT && is_plain(host);
    if (text_equal(host, "/") || (fits && launcher->view != VIEW_FIXED)) {
        launcher->directory = wine_to_windows(host);
        return;
    }
    unsigned levels = 2;
    for (const char *up = path_parent(host); !is_action && !is_top(up) && levels < MOST_LEVELS; up = path_parent(up))
        levels++;
    launcher->levels = launcher->view == VIEW_FIXED && !is_execroot ? FIXED_LEVELS : levels;
    launcher->directory = "W:";
    for (unsigned i = 0; i < launcher->levels; i++)
        launcher->directory = text_concat(launcher->directory, "\\" LEVEL);
}

/* The real directory that W: shows so many levels down. */
static const char *shown_at(const struct launcher *launcher, unsigned level) {
    return level ? ancestor(launcher->host_directory, launcher->levels - level) : "/";
}

bool wine_drives_have(const struct launcher *launcher, char letter) {
    letter = text_lower_char(letter);
    return letter == 'z' || (letter == 'w' && launcher->levels) ||
           (letter >= 'e' && (size_t)(letter - 'e') < launcher->drives.count);
}

/* `path` with `name` in place of `directory`, or NULL. The rest stays as written, since ".." may follow a link. */
static const char *rebased(const char *path, const char *directory, const char *name) {
    const char *rest = text_after(path, directory);
    if (!rest || (*rest && *rest != '/'))
        return NULL;
    return path_with_backslashes(text_concat(name, *rest || name[2] ? rest : "/"));
}

const char *wine_drives_to_tool(const struct launcher *launcher, const char *path) {
    const char *named, *linked = os_variable("PWD");
    for (size_t i = 0; i < launcher->drives.count; i++)
        if (!strstr(path, "/..") &&
            (named = rebased(path, launcher->drives.items[i], text_format("%c:", 'E' + (int)i))))
            return named;
    if ((named = rebased(path, launcher->host_directory, launcher->directory)))
        return named;
    if (linked && (named = rebased(path, linked, launcher->directory)) && !strstr(path, "/..") &&
        os_same_file(linked, launcher->host_directory))
        return named;
    for (unsigned level = launcher->levels; level > 0 && !wine_drives_can_name(path); level--)
        if ((named = rebased(path, shown_at(launcher, level), text_copy(launcher->directory, 2 + 2 * (size_t)level))))
            return named;
    return wine_to_windows(path);
}

const char *wine_drives_to_host(const struct launcher *launcher, const char *path) {
    char letter = text_lower_char(*path);
    const char *rest = path + 2;
    if (letter != 'w')
        return path_join(letter == 'z' ? "/" : launcher->drives.items[letter - 'e'], rest + strspn(rest, "/"));
    rest = path_normalize(rest);
    unsigned level = 0;
    for (; level < launcher->levels && text_after(rest, "/" LEVEL) && strchr("/", rest[2]); level++)
        rest += 2;
    return *rest ? path_join(shown_at(launcher, level), rest + 1) : shown_at(launcher, level);
}

void wine_link(const char *target, const char *link) {
    if (!os_symbolic_link(target, link))
        fail("cannot make the link %s for Wine: %s; point TMPDIR at another directory", link, os_error());
}

const char *wine_drives_make(const struct launcher *launcher, const char *devices) {
    wine_link("/", path_join(devices, "z:"));
    for (size_t i = 0; i < launcher->drives.count; i++)
        wine_link(launcher->drives.items[i], text_format("%s/%c:", devices, 'e' + (int)i));
    if (!launcher->levels)
        return launcher->host_directory;
    const char *mirror = path_join(devices, "w:");
    for (unsigned level = 0; level < launcher->levels; level++, mirror = path_join(mirror, LEVEL)) {
        const char *real = shown_at(launcher, level);
        os_make_directory(mirror, false);
        bool is_padding = level && text_equal(shown_at(launcher, level + 1), "/");
        struct strings names = is_padding ? (struct strings){0} : os_list(real);
        LIST_FOR_EACH(name, names)
            if (!text_equal(*name, LEVEL))
                wine_link(path_join(real, *name), path_join(mirror, *name));
    }
    wine_link(launcher->host_directory, mirror);
    return mirror;
}

static void move(const char *from, const char *to) {
    if (os_rename(from, to))
        return;
    if (!directory_exists(from)) {
        file_link_or_copy(from, to);
        return;
    }
    directory_make(to);
    struct strings names = os_list(from);
    LIST_FOR_EACH(name, names)
        move(path_join(from, *name), path_join(to, *name));
}

void wine_drives_collect(const struct launcher *launcher, const char *devices) {
    const char *mirror = path_join(devices, "w:");
    for (unsigned level = 0; level < launcher->levels; level++, mirror = path_join(mirror, LEVEL)) {
        struct strings names = os_list(mirror);
        LIST_FOR_EACH(name, names)
            if (!text_equal(*name, LEVEL) && !os_is_link(path_join(mirror, *name)))
                move(path_join(mirror, *name), path_join(shown_at(launcher, level), *name));
    }
}

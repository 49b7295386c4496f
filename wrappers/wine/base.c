#include "wrappers/wine/base.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum { HEADER_SIZE = 4096, BOOT_MILLISECONDS = 15 * 60 * 1000 };

static bool is_prefix(const char *path) {
    return path && file_exists(path_join(path, "system.reg")) && directory_exists(path_join(path, "drive_c/windows"));
}

/* Wine copies all its programs and libraries into a prefix, which is 700 MB on Debian. */
static void link_to_originals(const char *drive, struct strings folders) {
    struct strings files = directory_files(drive);
    LIST_FOR_EACH(file, files)
        LIST_FOR_EACH(folder, folders) {
            const char *copy = path_join(drive, *file), *original = path_join(*folder, path_name(*file));
            /* Wine has just made the copy, so the size and the headers tell it from a namesake for another processor.
             */
            if (file_starts_alike(copy, original, HEADER_SIZE) && os_remove(copy)) {
                wine_link(original, copy);
                break;
            }
        }
}

static const char *folder_named(const char *variables, const char *name) {
    const char *found = strstr(variables, name);
    return found ? wine_to_host(text_lines(found + strlen(name)).items[0]) : NULL;
}

struct wine_answer wine_base_ask(struct wine_session *session, const char *wine, struct strings more,
                                 unsigned timeout) {
    wine_session_start(session, wine, NULL);
    struct strings environment = wine_session_variables(session);
    STRINGS_ADD(&environment, "WINEDEBUG=-all", text_concat("WINEDLLOVERRIDES=", WINE_QUIET_OVERRIDES), "DISPLAY",
                "WAYLAND_DISPLAY", text_concat("HOME=", session->directory));
    strings_extend(&environment, more);
    struct capture capture = capture_command((struct os_command){
        .argv = STRINGS(wine, "C:\\windows\\system32\\cmd.exe", "/c", "set", "WINED"),
        .environment = environment,
        .directory = "/",
        .timeout = timeout,
    });
    return (struct wine_answer){wine_session_is_alive(session) && !capture.result.signal, text_trim(capture.err),
                                folder_named(capture.out, "WINEDLLDIR0="), folder_named(capture.out, "WINEDATADIR=")};
}

/* The base appears by a rename, so one that exists is complete. */
static void make_base(const struct toolchain *toolchain, const char *wine, const char *base) {
    (void)toolchain;
    const char *staged = text_concat(base, ".tmp");
    os_remove(staged);
    os_remove_at_exit(staged);
    struct wine_session session = wine_session_new(staged);
    struct wine_answer answer = wine_base_ask(&session, wine, (struct strings){0}, BOOT_MILLISECONDS);
    wine_session_stop(&session, true);
    if (!answer.is_whole || !answer.libraries || !is_prefix(session.prefix))
        fail("%s could not make a prefix in %s (%s); check that 1 GB is free there, and that `wine cmd` works", wine,
             path_parent(base), answer.complaint);

    static const char *const unwanted[] = {"dosdevices", "wineserver"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        os_remove(path_join(session.prefix, unwanted[i]));
    struct strings folders = STRINGS("x86_64-windows", "i386-windows", "aarch64-windows", ".");
    LIST_FOR_EACH(folder, folders)
        *folder = path_join(answer.libraries, *folder);
    if (answer.data)
        strings_add(&folders, path_join(answer.data, "nls"));
    link_to_originals(path_join(session.prefix, "drive_c"), folders);
    wine_prefix_copy_settings(session.prefix, session.prefix, WINE_AS_WINDOWS_10);
    file_commit(session.prefix, base);
    os_remove(staged);
    os_keep_at_exit(staged);
}

static const char *stamp_of(const char *program) {
    const char *real = os_real_path(program);
    struct os_status status = os_stat(real);
    return text_format("%s %llu %lld", real, (unsigned long long)status.size, (long long)status.modified);
}

/* Another Wine, or an upgraded one, gets other files. A trial also depends on any script that starts Wine. */
static const char *name_for(const char *wine, const char *kind) {
    const char *identity = stamp_of(wine_server_of(wine));
    if (!text_equal(kind, "base"))
        identity = text_concat(identity, stamp_of(wine));
    return text_format("%s-%.12s", kind, sha256_of(bytes_of_text(identity)));
}

static void copy_tree(const char *from, const char *to) {
    const char *target = os_read_link(from);
    struct strings names = target ? (struct strings){0} : os_list(from);
    if (target)
        wine_link(target, to);
    else if (directory_exists(from))
        directory_make(to);
    else
        wine_prefix_put(to, os_read_file(from, (size_t)os_stat(from).size));
    LIST_FOR_EACH(name, names)
        copy_tree(path_join(from, *name), path_join(to, *name));
}

static bool is_there(const char *path) {
    return file_exists(path) || is_prefix(path);
}

typedef void maker(const struct toolchain *toolchain, const char *wine, const char *path);

/* The path of `name` in `folder`, where it is made if need be; NULL if it is absent and the folder cannot be written.
 * What is made comes from the folder `source` if that can have it. */
static const char *kept_in(const char *folder, const char *source, const char *name, const struct toolchain *toolchain,
                           const char *wine, maker *make) {
    const char *path = folder ? path_join(folder, name) : NULL, *original;
    if (!path || is_there(path))
        return path;
    os_make_directory(folder, false);
    struct os_lock *lock = os_lock(path_join(folder, text_concat("lock-", name)));
    if (!lock)
        return NULL;
    if (!is_there(path) && os_remove(path)) {
        if ((original = kept_in(source, NULL, name, toolchain, wine, make))) {
            const char *staged = file_stage(path);
            copy_tree(original, staged);
            file_commit(staged, path);
        } else {
            make(toolchain, wine, path);
        }
    }
    os_unlock(lock);
    return path;
}

/* A remote worker's wrapper directory lasts for one action only, and Bazel's sandbox may show any folder read-only. */
const char *wine_base_kept(const struct toolchain *toolchain, const char *wine, const char *kind, maker *make) {
    const char *name = name_for(wine, kind), *home = toolchain ? toolchain->local_directory : NULL, *path = NULL;
    if (toolchain && !home)
        home = toolchain->directory;
    const char *own = home ? path_join(home, WINE_FOLDER) : NULL;
    if (own && is_there(path_join(own, name)))
        return path_join(own, name);
    if (own && !toolchain->portable)
        path = kept_in(own, os_user_cache(OS_CACHE_HOME), name, toolchain, wine, make);
    for (enum os_cache cache = OS_CACHE_HOME; !path && cache <= OS_CACHE_TEMPORARY; cache++)
        path = kept_in(os_user_cache(cache), NULL, name, toolchain, wine, make);
    if (!path)
        make(toolchain, wine, path = path_join(directory_temporary(), name));
    return path;
}

const char *wine_base_users_prefix(void) {
    const char *chosen = os_variable("WINEPREFIX");
    return is_prefix(chosen) ? path_absolute(chosen) : NULL;
}

const char *wine_base_prefix(const struct toolchain *toolchain, const char *wine) {
    const char *chosen = wine_base_users_prefix();
    return chosen ? chosen : wine_base_kept(toolchain, wine, "base", make_base);
}

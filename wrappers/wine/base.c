#include "wrappers/wine/base.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/session.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum { HEADER_SIZE = 4096, TRIAL_MILLISECONDS = 2 * 60 * 1000, BOOT_MILLISECONDS = 15 * 60 * 1000 };

static bool is_prefix(const char *path) {
    return path && file_exists(path_join(path, "system.reg")) && directory_exists(path_join(path, "drive_c/windows"));
}

/* Wine has just made the copy, so the size and the headers tell it from a namesake for another processor. */
static bool is_copy(const char *copy, const char *original) {
    if (!file_exists(original) || os_stat(copy).size != os_stat(original).size)
        return false;
    struct bytes a = os_read_file(copy, HEADER_SIZE), b = os_read_file(original, HEADER_SIZE);
    return a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Wine copies all its programs and libraries into a prefix, which is 700 MB on Debian. */
static void link_to_originals(const char *drive, struct strings folders) {
    struct strings files = directory_files(drive);
    LIST_FOR_EACH(file, files)
        LIST_FOR_EACH(folder, folders) {
            const char *copy = path_join(drive, *file), *original = path_join(*folder, path_name(*file));
            if (is_copy(copy, original) && os_remove(copy)) {
                wine_link(original, copy);
                break;
            }
        }
}

struct answer {
    bool is_whole; /* nothing was killed meanwhile */
    const char *complaint;
    const char *libraries, *data; /* Wine's own folders, or NULL */
};

static const char *folder_named(const char *variables, const char *name) {
    const char *found = strstr(variables, name);
    return found ? wine_to_host(text_lines(found + strlen(name)).items[0]) : NULL;
}

/* Runs the session's first program, which asks where Wine keeps its files. */
static struct answer ask_wine(struct wine_session *session, const char *wine, struct strings more, unsigned timeout) {
    wine_session_start(session, wine);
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
    return (struct answer){wine_session_is_alive(session) && !capture.result.signal, text_trim(capture.err),
                           folder_named(capture.out, "WINEDLLDIR0="), folder_named(capture.out, "WINEDATADIR=")};
}

/* The base appears by a rename, so one that exists is complete. */
static void make_base(const char *wine, const char *base) {
    const char *staged = text_concat(base, ".tmp");
    os_remove(staged);
    os_remove_at_exit(staged);
    struct wine_session session = wine_session_new(staged);
    struct answer answer = ask_wine(&session, wine, (struct strings){0}, BOOT_MILLISECONDS);
    wine_session_stop(&session, true);
    if (!answer.is_whole || !answer.libraries || !is_prefix(session.prefix))
        fail("%s could not make a prefix in %s (%s); check that 1 GB is free there, and that `wine cmd` works", wine,
             path_parent(base), answer.complaint);

    static const char *const unwanted[] = {"dosdevices", "drive_c/users", "wineserver"};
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

/* Writes the folder of the builtins to `record`, or nothing but a line break if the trial fails. */
static void try_bare_prefix(const char *wine, const char *record) {
    struct wine_session session = wine_session_new(directory_temporary());
    wine_prefix_make_bare(&session, NULL, NULL);
    wine_link("/", path_join(session.devices, "z:"));
    struct answer answer = ask_wine(&session, wine, STRINGS(WINE_BARE_VARIABLE), TRIAL_MILLISECONDS);
    wine_session_stop(&session, false);
    const char *builtins = answer.libraries ? path_join(answer.libraries, "x86_64-windows") : "";
    bool has_booted = file_exists(path_join(session.prefix, ".update-timestamp"));
    os_remove(session.directory);
    os_keep_at_exit(session.directory);
    if (!answer.is_whole)
        fail("%s was ended while it started (%s); check that `wine cmd` works, and try again", wine, answer.complaint);
    bool works = *builtins && !has_booted && file_exists(path_join(builtins, "kernel32.dll"));
    file_write_text(record, text_concat(works ? builtins : "", "\n"));
}

/* Another Wine, or an upgraded one, gets other files. */
static const char *name_for(const char *wine, const char *kind) {
    const char *server = os_real_path(wine_server_of(wine));
    struct os_status status = os_stat(server);
    const char *identity =
        text_format("%s %llu %lld", server, (unsigned long long)status.size, (long long)status.modified);
    return text_format("%s-%.12s", kind, sha256_of(bytes_of_text(identity)));
}

/* Finds `name` in the first cache that has it, or makes it in the first that can be written. A remote worker's wrapper
 * directory lasts for one action only, and Bazel's sandbox may show any of them read-only. */
static const char *cached(const struct toolchain *toolchain, const char *wine, const char *name,
                          bool (*is_there)(const char *path), void (*make)(const char *wine, const char *path)) {
    const char *home = toolchain ? toolchain->local_directory : NULL;
    if (toolchain && !home)
        home = toolchain->directory;
    const char *own = home ? path_join(home, WINE_FOLDER) : NULL;
    if (own && is_there(path_join(own, name)))
        return path_join(own, name);
    for (enum os_cache kind = own && !toolchain->portable ? OS_CACHE_NONE : OS_CACHE_HOME; kind <= OS_CACHE_TEMPORARY;
         kind++) {
        const char *cache = kind == OS_CACHE_NONE ? own : os_user_cache(kind);
        const char *path = cache ? path_join(cache, name) : NULL;
        if (path && is_there(path))
            return path;
        if (path)
            os_make_directory(cache, false);
        struct os_lock *lock = path ? os_lock(path_join(cache, "lock")) : NULL;
        if (!lock)
            continue;
        if (!is_there(path)) {
            os_remove(path);
            make(wine, path);
        }
        os_unlock(lock);
        return path;
    }
    const char *path = path_join(directory_temporary(), name);
    make(wine, path);
    return path;
}

const char *wine_base_builtins(const struct toolchain *toolchain, const char *wine) {
    const char *record = cached(toolchain, wine, name_for(wine, "builtins"), file_exists, try_bare_prefix);
    const char *folder = file_try_text(record, MEBIBYTE);
    return folder && directory_exists(text_trim(folder)) ? text_trim(folder) : NULL;
}

const char *wine_base_prefix(const struct toolchain *toolchain, const char *wine) {
    const char *chosen = os_variable("WINEPREFIX");
    return is_prefix(chosen) ? path_absolute(chosen)
                             : cached(toolchain, wine, name_for(wine, "base"), is_prefix, make_base);
}

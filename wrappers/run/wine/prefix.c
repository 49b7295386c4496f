#include "wrappers/run/wine/prefix.h"

#include "wrappers/base/encoding.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/sha256.h"
#include "wrappers/base/text.h"
#include "wrappers/run/wine/session.h"
#include "wrappers/run/wine/wine.h"

#include <string.h>

enum { REGISTRY_LIMIT = 256 * MEBIBYTE, BOOT_MILLISECONDS = 15 * 60 * 1000 };

static bool is_prefix(const char *path) {
    return path && file_exists(path_join(path, "system.reg")) && directory_exists(path_join(path, "drive_c/windows"));
}

static void make_link(const char *target, const char *link) {
    if (!os_symbolic_link(target, link))
        fail("cannot make the link %s for Wine: %s", link, os_error());
}

/* In a registry file the last value of a name wins, so `more` overrides. */
static void copy_registry(const char *from, const char *to, const char *name, const char *more) {
    struct buffer text = {0};
    struct bytes old = file_read(path_join(from, name), "Wine's registry", REGISTRY_LIMIT);
    if (*more) {
        buffer_add(&text, old.data, old.size);
        buffer_add_text(&text, more);
    }
    file_write(path_join(to, name), *more ? buffer_bytes(&text) : old);
}

static const char *registry_quote(const char *text) {
    struct bytes wide = encoding_to_utf16(text);
    struct buffer quoted = {0};
    for (size_t at = 2; at < wide.size; at += 2)
        buffer_format(&quoted, "\\x%04x", (unsigned)bytes_number(wide, at, 2));
    return text_format("\"%s\"", buffer_text(&quoted));
}

static bool have_same_bytes(const char *first, const char *second) {
    if (!file_exists(second) || os_stat(first).size != os_stat(second).size)
        return false;
    struct bytes a = os_map(first), b = os_map(second);
    bool same = a.data && b.data && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
    os_unmap(a);
    os_unmap(b);
    return same;
}

/* Wine copies all its programs and libraries into a prefix, which is 700 MB on Debian. */
static void link_to_originals(const char *drive, const char *libraries) {
    static const char *const folders[] = {"x86_64-windows", "i386-windows", "aarch64-windows", "."};
    struct strings files = directory_files(drive);
    LIST_FOR_EACH(file, files)
        for (size_t i = 0; i < COUNT_OF(folders); i++) {
            const char *copy = path_join(drive, *file);
            const char *original = path_join(path_join(libraries, folders[i]), path_name(*file));
            if (have_same_bytes(copy, original) && os_remove(copy)) {
                make_link(original, copy);
                break;
            }
        }
}

/* The base appears by a rename, so one that exists is complete. */
static void make_base(const char *wine, const char *base) {
    const char *staged = text_concat(base, ".tmp");
    os_remove(staged);
    os_remove_at_exit(staged);
    struct wine_session session = wine_session_new(staged);
    wine_session_start(&session, wine);
    struct strings environment = wine_session_variables(&session);
    STRINGS_ADD(&environment, "WINEDEBUG=-all", text_concat("WINEDLLOVERRIDES=", WINE_QUIET_OVERRIDES), "DISPLAY",
                "WAYLAND_DISPLAY", "WINEARCH", text_concat("HOME=", staged));
    /* The first program to run makes Wine fill the prefix. This one also says where Wine keeps its libraries. */
    struct capture boot = capture_command((struct os_command){.argv = STRINGS(wine, "cmd", "/c", "set", "WINEDLLDIR0"),
                                                              .environment = environment,
                                                              .directory = "/",
                                                              .timeout = BOOT_MILLISECONDS});
    bool alive = wine_session_is_alive(&session);
    wine_session_stop(&session, true);
    const char *drive = path_join(session.prefix, "drive_c"), *libraries = strchr(boot.out, '=');
    if (!alive || boot.result.signal || !libraries || !is_prefix(session.prefix))
        fail("%s could not make a prefix in %s (%s); check that 1 GB is free there, and that `wine cmd` works", wine,
             path_parent(base), text_trim(boot.err));

    static const char *const unwanted[] = {"dosdevices", "drive_c/users", "wineserver"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        os_remove(path_join(session.prefix, unwanted[i]));
    link_to_originals(drive, wine_to_host(text_trim(libraries + 1)));
    copy_registry(session.prefix, session.prefix, "user.reg", "\n[Software\\\\Wine]\n\"Version\"=\"win10\"\n");
    file_commit(session.prefix, base);
    os_remove(staged);
    os_keep_at_exit(staged);
}

/* Another Wine, or an upgraded one, gets another base. */
static const char *base_name(const char *wine) {
    const char *server = os_real_path(wine_server_of(wine));
    struct os_status status = os_stat(server);
    const char *identity =
        text_format("%s %llu %lld", server, (unsigned long long)status.size, (long long)status.modified);
    return text_format("base-%.12s", sha256_of(bytes_of_text(identity)));
}

const char *wine_prefix_base(const char *wine, const char *cache) {
    const char *chosen = os_variable("WINEPREFIX");
    if (is_prefix(chosen))
        return path_absolute(chosen);
    const char *name = base_name(wine);
    if (cache && is_prefix(path_join(cache, name)))
        return path_join(cache, name);

    if (cache)
        os_make_directory(cache, false);
    struct os_lock *lock = cache ? os_lock(path_join(cache, "lock")) : NULL;
    const char *base = path_join(lock ? cache : directory_temporary(), name);
    if (!is_prefix(base)) {
        os_remove(base);
        make_base(wine, base);
    }
    if (lock)
        os_unlock(lock);
    return base;
}

void wine_prefix_clone(const char *base, const char *prefix, const char *temporary) {
    const char *drive = path_join(prefix, "drive_c"), *devices = path_join(prefix, "dosdevices");
    directory_make(devices);
    directory_make(path_join(drive, "users"));
    make_link(drive, path_join(devices, "c:"));
    make_link("/", path_join(devices, "z:"));
    struct strings names = os_list(path_join(base, "drive_c"));
    LIST_FOR_EACH(name, names)
        if (!text_equal(*name, "users"))
            make_link(path_join(path_join(base, "drive_c"), *name), path_join(drive, *name));

    if (!temporary) {
        directory_make(path_join(prefix, "temp"));
        temporary = wine_to_windows(path_join(prefix, "temp"));
    }
    /* Wine takes these two from the registry, whatever the environment says. */
    const char *quoted = registry_quote(temporary);
    copy_registry(base, prefix, "user.reg", text_format("\n[Environment]\n\"TEMP\"=%s\n\"TMP\"=%s\n", quoted, quoted));
    copy_registry(base, prefix, "system.reg", "");
    /* An update would write through the links. */
    file_write_text(path_join(prefix, ".update-timestamp"), "disable\n");
}

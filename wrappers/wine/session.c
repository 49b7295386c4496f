#include "wrappers/wine/session.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/wine.h"

enum { START_MILLISECONDS = 120 * 1000 };

/* Debian's Wine keeps its socket in /run/user/UID if that exists. Otherwise it reads the folder from a file of the
 * prefix, relative to TMPDIR or /tmp. Its Wine 10 then aborts if TMPDIR is set, so the way leads from /tmp. */
static void place_socket(struct wine_session *session) {
    const char *usual = os_real_path("/tmp"), *file = path_join(session->prefix, "wineserver");
    const char *way = os_real_path(session->directory);
    session->temporary_variable = usual ? "TMPDIR" : "TMPDIR=/";
    for (size_t levels = usual ? text_split(usual, "/").count : 0; levels; levels--)
        way = text_concat("../", way);
    file_write_text(file, way);
    os_set_mode(file, 0400);
    os_set_mode(session->directory, 0700);
    os_hide_read_only_runtime_directory();
}

struct wine_session wine_session_new(const char *directory) {
    directory_make(path_join(directory, "prefix"));
    /* Without links, so that each file of drive C has one spelling. */
    struct wine_session session = {.directory = directory, .prefix = os_real_path(path_join(directory, "prefix"))};
    session.devices = path_join(session.prefix, "dosdevices");
    session.drive = path_join(session.devices, "c:");
    place_socket(&session);
    return session;
}

struct strings wine_session_variables(const struct wine_session *session) {
    /* Wine reads names and arguments in the locale's encoding. */
    struct strings variables =
        STRINGS(text_concat("WINEPREFIX=", session->prefix), session->temporary_variable, "LC_ALL=C.UTF-8", "WINEARCH");
    if (!os_variable("HOME")) /* Wine crashes if the user has no passwd entry either */
        strings_add(&variables, text_concat("HOME=", session->directory));
    return variables;
}

bool wine_session_is_alive(struct wine_session *session) {
    return os_server_is_running(&session->server) && os_server_answers(&session->server, "socket");
}

void wine_session_start(struct wine_session *session, const char *wine, const struct os_watch *watch) {
    const char *server = wine_server_of(wine), *log = path_join(session->directory, "wineserver.log");
    session->server = os_server_start(STRINGS(server, "-f", "-p"), wine_session_variables(session), log, watch);
    for (uint64_t deadline = os_milliseconds() + START_MILLISECONDS; !wine_session_is_alive(session); os_sleep(1)) {
        if (os_server_is_running(&session->server) && os_milliseconds() < deadline)
            continue;
        const char *said = file_try_text(log, MEBIBYTE);
        fail("%s did not start (%s); check that `wine cmd` works here", server,
             said && *said ? text_trim(said) : "it gave no reason");
    }
    /* Other builds of Wine keep the socket outside the session, in a folder named after the prefix's inode. */
    const char *place = os_server_directory(&session->server);
    session->socket_directory = place && text_after(path_name(place), "server-") ? place : NULL;
    if (session->socket_directory)
        os_remove_at_exit(session->socket_directory);
    os_server_guard(&session->server, STRINGS(session->directory, session->socket_directory));
}

void wine_session_stop(struct wine_session *session, bool saving) {
    os_server_stop(&session->server, saving);
    if (session->socket_directory) {
        os_remove(session->socket_directory);
        os_keep_at_exit(session->socket_directory);
    }
    session->socket_directory = NULL;
}

void wine_session_remove(const struct wine_session *session) {
    os_remove(session->directory);
    os_keep_at_exit(session->directory);
}

#include "wrappers/wine/session.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

enum { START_MILLISECONDS = 120 * 1000 };

const char *wine_server_of(const char *wine) {
    const char *real = os_real_path(wine);
    struct strings places = STRINGS(path_parent(wine), path_parent(real ? real : wine));
    LIST_FOR_EACH(place, places)
        if (file_exists(path_join(*place, "wineserver")))
            return path_join(*place, "wineserver");
    const char *server = file_find_program("wineserver");
    if (!server)
        fail("there is no wineserver beside %s or on PATH; install Wine again", wine);
    return server;
}

struct wine_session wine_session_new(const char *directory) {
    struct wine_session session = {.directory = directory, .prefix = path_join(directory, "prefix")};
    session.devices = path_join(session.prefix, "dosdevices");
    directory_make(session.prefix);
    return session;
}

struct strings wine_session_variables(const struct wine_session *session) {
    /* Debian's Wine puts its socket under TMPDIR. Wine reads names and arguments in the locale's encoding. */
    struct strings variables = STRINGS(text_concat("WINEPREFIX=", session->prefix),
                                       text_concat("TMPDIR=", session->directory), "LC_ALL=C.UTF-8", "WINEARCH");
    if (!os_variable("HOME")) /* Wine crashes if the user has no passwd entry either */
        strings_add(&variables, text_concat("HOME=", session->directory));
    return variables;
}

bool wine_session_is_alive(struct wine_session *session) {
    return os_server_is_running(&session->server) && os_server_answers(&session->server, "socket");
}

void wine_session_start(struct wine_session *session, const char *wine) {
    const char *server = wine_server_of(wine), *log = path_join(session->directory, "wineserver.log");
    session->server = os_server_start(STRINGS(server, "-f", "-p"), wine_session_variables(session), log);
    for (uint64_t deadline = os_milliseconds() + START_MILLISECONDS; !wine_session_is_alive(session); os_sleep(1)) {
        if (os_server_is_running(&session->server) && os_milliseconds() < deadline)
            continue;
        const char *said = file_try_text(log, MEBIBYTE);
        fail("%s did not start (%s); in Bazel's sandbox, name the folder that it cannot write in "
             "--sandbox_writable_path",
             server, said && *said ? text_trim(said) : "it gave no reason");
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

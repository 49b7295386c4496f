/* Inside wine/ only: a throwaway prefix with a server of its own. */
#pragma once
#include "wrappers/os/server.h"

struct wine_session {
    const char *directory; /* holds the prefix, the server's socket and its log */
    const char *prefix;
    const char *socket_directory;
    struct os_server server;
};

/* The wineserver that belongs to a wine program. Ends the run if there is none. */
const char *wine_server_of(const char *wine);

/* Names a session in `directory`, and makes its empty prefix. */
struct wine_session wine_session_new(const char *directory);
/* Starts the server, and waits until it answers. */
void wine_session_start(struct wine_session *session, const char *wine);
/* What a program of the session needs in its environment. */
struct strings wine_session_variables(const struct wine_session *session);
bool wine_session_is_alive(struct wine_session *session);
/* Ends its processes. The registry is written to the prefix only if `saving`. */
void wine_session_stop(struct wine_session *session, bool saving);

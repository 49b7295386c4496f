/* Inside wine/ only: a throwaway prefix with a server of its own. Wine's processes exit with 0 when their server dies,
 * so no server is shared, and a success counts only if the server still answers afterwards. */
#pragma once
#include "support/os/server.h"

/* No offer to install Mono or Gecko, no menu entries, and no debugger that waits after a crash. Python's module for
 * WMI calls what Wine 8 lacks, which ends the process, and Python does without it. */
#define WINE_QUIET_OVERRIDES "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,_wmi.pyd="

struct wine_session {
    const char *directory; /* holds the prefix, the server's socket and its log */
    const char *prefix;
    const char *devices; /* the prefix's folder of drives */
    const char *drive;   /* C */
    const char *socket_directory, *temporary_variable;
    struct os_server server;
};

/* Names a session in `directory`, and makes its empty prefix. */
struct wine_session wine_session_new(const char *directory);
/* Starts the server, and waits until it answers. `watch` may be NULL. */
void wine_session_start(struct wine_session *session, const char *wine, const struct os_watch *watch);
/* The changes that a program of the session needs in its environment. */
struct strings wine_session_variables(const struct wine_session *session);
bool wine_session_is_alive(struct wine_session *session);
/* Ends its processes. The registry is written to the prefix only if `saving`. */
void wine_session_stop(struct wine_session *session, bool saving);
void wine_session_remove(const struct wine_session *session);

/* A server that lives no longer than this process, with the daemons that its clients leave behind. Only Wine needs
 * one, so on Windows none starts. */
#pragma once
#include "support/base/strings.h"
#include "support/os/watch.h"

struct os_server {
    int process;  /* 0 if there is none */
    int lifeline; /* a pipe that only the server holds open */
};

/* `variables` change the environment, as in struct os_command. The server has no input, and writes to the file `log`.
 * It is outside this process's group, and gets SIGINT if this process is killed, on which it must end its clients.
 * `watch` may be NULL. */
struct os_server os_server_start(struct strings argv, struct strings variables, const char *log,
                                 const struct os_watch *watch);

/* Has these trees removed once the server has ended, should this process be killed. A path may be NULL. */
void os_server_guard(const struct os_server *server, struct strings trees);

bool os_server_is_running(struct os_server *server);
/* Its working directory, or NULL. */
const char *os_server_directory(const struct os_server *server);
/* Whether it greets a new connection to the socket of this name in its working directory. */
bool os_server_answers(const struct os_server *server, const char *socket_name);

/* Whether a standard stream is a terminal, which only this process's group may use. */
bool os_server_has_terminal(void);
/* For a new client, before it runs its program. It will be killed if the server ends, for which it might wait for
 * ever. If it is `apart`, a signal to this process's group does not reach it. */
void os_server_enter(const struct os_server *server, bool apart);
/* Likewise for a new client: SIGINT kills it and its descendants. Wine 8's handler would end them with status 0. */
void os_server_forbid_interrupt_handlers(void);
/* Until the next call, SIGTERM only creates the file `notice`, and takes effect some seconds later. With NULL, that
 * ends. Returns the signal if it has come since the call before, or else 0. */
int os_server_defer_termination(const char *notice);
/* The signal that has killed a daemon, or 0. */
int os_server_daemons_signal(void);

/* Ends the server and every other descendant of this process. `gently` lets the server save its state first. */
void os_server_stop(struct os_server *server, bool gently);

/* If /run/user/UID cannot be written, as in Bazel's sandbox, this process and its children no longer see it. That takes
 * the namespaces which such a sandbox itself uses. Call it before any thread starts. */
void os_hide_read_only_runtime_directory(void);

enum os_cache { OS_CACHE_HOME, OS_CACHE_TEMPORARY };
/* A folder for what this user's runs share, made if need be; NULL if there is none that is the user's own. */
const char *os_user_cache(enum os_cache kind);

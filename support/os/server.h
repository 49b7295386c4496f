/* A server that lives no longer than this process, with the daemons that its clients leave behind. Only Wine needs
 * one, so on Windows none starts. */
#pragma once
#include "support/base/strings.h"

struct os_server {
    int process; /* 0 if there is none */
};

/* `variables` change the environment, as in struct os_command. The server has no input, and writes to the file `log`.
 * It is outside this process's group, and gets SIGINT if this process is killed, on which it must end its clients. */
struct os_server os_server_start(struct strings argv, struct strings variables, const char *log);

/* Has these trees removed once the server has ended, should this process be killed. A path may be NULL. */
void os_server_guard(const struct os_server *server, struct strings trees);

bool os_server_is_running(struct os_server *server);
/* Its working directory, or NULL. */
const char *os_server_directory(const struct os_server *server);
/* Whether it greets a new connection to the socket of this name in its working directory. */
bool os_server_answers(const struct os_server *server, const char *socket_name);

/* Tells the server to end its clients. Any thread may call it. */
void os_server_interrupt(const struct os_server *server);
/* Ends the server and every other descendant of this process. `gently` lets the server save its state first. */
void os_server_stop(struct os_server *server, bool gently);

/* If /run/user/UID cannot be written, as in Bazel's sandbox, this process and its children no longer see it. That takes
 * the namespaces which such a sandbox itself uses. Call it before any thread starts. */
void os_hide_read_only_runtime_directory(void);

enum os_cache { OS_CACHE_NONE, OS_CACHE_HOME, OS_CACHE_TEMPORARY };
/* A folder for what this user's runs share, made if need be; NULL if there is none that is the user's own. */
const char *os_user_cache(enum os_cache kind);

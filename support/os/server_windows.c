#include "support/os/server.h"

struct os_server os_server_start(struct strings argv, struct strings variables, const char *log,
                                 const struct os_watch *watch) {
    (void)argv, (void)variables, (void)log, (void)watch;
    return (struct os_server){0};
}

bool os_server_is_running(struct os_server *server) {
    (void)server;
    return false;
}

const char *os_server_directory(const struct os_server *server) {
    (void)server;
    return NULL;
}

bool os_server_answers(const struct os_server *server, const char *socket_name) {
    (void)server, (void)socket_name;
    return false;
}

bool os_server_has_terminal(void) {
    return false;
}

void os_server_enter(const struct os_server *server, bool apart) {
    (void)server, (void)apart;
}

void os_server_forbid_interrupt_handlers(void) {}

int os_server_defer_termination(const char *notice) {
    (void)notice;
    return 0;
}

int os_server_daemons_signal(void) {
    return 0;
}

void os_server_stop(struct os_server *server, bool gently) {
    (void)server, (void)gently;
}

void os_server_guard(const struct os_server *server, struct strings trees) {
    (void)server, (void)trees;
}

void os_hide_read_only_runtime_directory(void) {}

const char *os_user_cache(enum os_cache kind) {
    (void)kind;
    return NULL;
}

#include "support/os/server.h"

struct os_server os_server_start(struct strings argv, struct strings variables, const char *log) {
    (void)argv, (void)variables, (void)log;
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

void os_server_interrupt(const struct os_server *server) {
    (void)server;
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

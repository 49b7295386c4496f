/* The Linux half of bridge_windows.c. Link it against libcudart, and preload it into Wine. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void *look_up(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

__attribute__((constructor)) static void announce(void) {
    char address[32];
    (void)snprintf(address, sizeof address, "%" PRIxPTR, (uintptr_t)look_up);
    setenv("BRIDGE_LOOK_UP", address, 1);
}

#include "support/os/registry.h"

#include <stddef.h>

const char *os_registry_text(const char *key, const char *name) {
    (void)key;
    (void)name;
    return NULL;
}

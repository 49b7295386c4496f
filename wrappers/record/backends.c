#include "wrappers/record/backends.h"

#include "support/base/text.h"

#define TRAITS(id, ...) {.name = __VA_ARGS__},
const struct backend backends[] = {BACKENDS(TRAITS){0}};

const struct backend *backend_named(const char *name) {
    for (const struct backend *backend = backends; backend->name; backend++)
        if (text_equal(backend->name, name))
            return backend;
    return NULL;
}

const struct backend *backend_with(enum vendor vendor, enum abi abi) {
    for (const struct backend *backend = backends; backend->name; backend++)
        if (backend->vendor == vendor && backend->abi == abi)
            return backend;
    return NULL;
}

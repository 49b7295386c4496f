#include "support/os/library.h"

#include "support/base/text.h"

#include <dlfcn.h>

struct os_library *os_library_open(const char *name, const char **cause) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        *cause = text_format("%s", dlerror());
    return library;
}

os_function os_library_function(struct os_library *library, const char *name) {
    return (os_function)dlsym(library, name);
}

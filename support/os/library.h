/* Shared libraries loaded at run time. Only a dynamically linked program may call these: vcwrap-inspect, not vcwrap. */
#pragma once

typedef void (*os_function)(void);

/* Loads a library by path, or by bare name from the system's search path. On failure returns NULL and sets `cause`. */
struct os_library *os_library_open(const char *name, const char **cause);

/* NULL if the library has no such function. */
os_function os_library_function(struct os_library *library, const char *name);

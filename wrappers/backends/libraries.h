/* Libraries under the names that link.exe would find them by: in any letter case, and in MinGW's spelling too. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"

/* Beside vcwrap.local: what clang's code calls, and Visual C++'s libraries lack. */
#define BUILTINS_FOLDER "builtins"
#define BUILTINS_FORMAT "vcwrap_builtins-%s.lib"

struct library {
    const char *name; /* as it was asked for */
    const char *path; /* NULL if it was not found */
    bool is_system;   /* it is the toolchain's */
};

struct libraries {
    LIST_OF(struct library);
};

/* The library that an input, /DEFAULTLIB, /WHOLEARCHIVE: or -l names, or NULL. */
const char *libraries_name_in(const struct argument *argument);

struct strings libraries_system_folders(const struct toolchain *toolchain);

/* Looks in the working directory, the caller's library paths and then the toolchain's. */
struct library libraries_find(const struct toolchain *toolchain, const struct invocation *invocation, const char *name);

/* Those that the arguments name, that their objects' directives name, and so on. Each was found. */
struct libraries libraries_wanted(const struct toolchain *toolchain, const struct invocation *invocation,
                                  struct arguments arguments);

/* Linkers skip a default library if any input has its name, as Abseil's synchronization.lib has that of one of
 * Windows'. The call then gets the system's library as an input too. */
void libraries_read(const struct toolchain *toolchain, struct invocation *invocation);

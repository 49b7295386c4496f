/* A wrapper directory, as `init` left it. */
#pragma once
#include "wrappers/record/settings.h"

#define SETTINGS_FILE "vcwrap.ini"
#define LOCK_FILE "vcwrap.lock"
#define LOCAL_FILE "vcwrap.local"
/* Beside vcwrap.local: headers that stand before the system's, to mend them. */
#define MENDED_HEADERS "include"

/* The limit on the size of each of the three. */
enum { TOOLCHAIN_FILE_LIMIT = 1024 * 1024 };

struct toolchain {
    const char *directory;       /* absolute */
    const char *local_directory; /* where vcwrap.local was found: `directory`, except on a remote worker */
    struct settings settings;
    struct ini lock, local;
};

/* Ends the run if the directory is missing, half-made or does not fit this machine. */
struct toolchain toolchain_open(const char *directory);
/* The same, but returns the message instead of ending the run; NULL if `toolchain` is now open. */
const char *toolchain_try_open(const char *directory, struct toolchain *toolchain);

/* The wrapper directory above an executable, or NULL. */
const char *toolchain_directory_of(const char *executable);

/* The path of a tool that survey_tool() recorded. Ends the run if there is none, or if it is gone or has changed.
 * Files recorded as NAME.ANYTHING, such as the libraries that it loads, are checked with it. */
const char *toolchain_tool(const struct toolchain *toolchain, const char *name);
bool toolchain_has_tool(const struct toolchain *toolchain, const char *name);

/* What survey_path() and survey_tree() recorded. toolchain_path() gives the last, or NULL. */
struct strings toolchain_paths(const struct toolchain *toolchain, const char *key);
const char *toolchain_path(const struct toolchain *toolchain, const char *key);

/* What survey_fact() recorded, or NULL. */
const char *toolchain_fact(const struct toolchain *toolchain, const char *key);
/* Whether `word` is among the space-separated words of a fact. */
bool toolchain_fact_has(const struct toolchain *toolchain, const char *key, const char *word);

bool toolchain_is_reproducible(const struct toolchain *toolchain);

/* The hash of the lock and the settings that the bazelrc passes as VCWRAP_ID. */
const char *toolchain_id(const struct toolchain *toolchain);

/* "vcwrap init DIR", quoted for this host: the mend for most faults. */
const char *toolchain_init_command(const struct toolchain *toolchain);

/* A tool's size and modification time, as vcwrap.local holds them; NULL if it is gone. */
const char *toolchain_stamp(const char *path);

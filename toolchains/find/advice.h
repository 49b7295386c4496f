/* Commands for the user to type, spelled for this host's shell: cmd.exe on Windows, else a POSIX shell. */
#pragma once
#include "wrappers/base/strings.h"

/* MEND("vcwrap", "init", directory): the words as one command. */
#define MEND(...) mend_command(STRINGS(__VA_ARGS__))
const char *mend_command(struct strings words);

/* A NULL `value` removes the variable. */
const char *mend_variable(const char *name, const char *value);

/* The variable that lists where libraries are looked for: PATH, WINEPATH or LD_LIBRARY_PATH. */
const char *mend_search_variable(bool for_windows);
/* Puts the folders first in that variable. */
const char *mend_search_path(bool for_windows, struct strings folders);
/* Takes a folder out of it. */
const char *mend_search_path_without(bool for_windows, const char *folder);

/* The Python statement that lets extensions find DLLs in `folder`. */
const char *mend_add_dll_directory(const char *folder);

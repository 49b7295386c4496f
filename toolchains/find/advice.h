/* Commands for the user to type, spelled for this host's shell: cmd.exe on Windows, else a POSIX shell. */
#pragma once
#include "support/base/strings.h"

/* FIX_COMMAND("vcwrap", "init", directory): the words as one command. */
#define FIX_COMMAND(...) fix_command(STRINGS(__VA_ARGS__))
const char *fix_command(struct strings words);

/* A NULL `value` removes the variable. */
const char *fix_variable(const char *name, const char *value);

/* The variable that lists where libraries are looked for: PATH, WINEPATH or LD_LIBRARY_PATH. */
const char *fix_search_variable(bool for_windows);
/* Puts the folders first in that variable. */
const char *fix_search_path(bool for_windows, struct strings folders);
/* Takes a folder out of it. */
const char *fix_search_path_without(bool for_windows, const char *folder);

/* The Python statement that lets extensions find DLLs in `folder`. */
const char *fix_add_dll_directory(const char *folder);

/* Where Wine is, and how it spells paths on drive Z. To run a program, see launcher.h. */
#pragma once
#include "wrappers/record/toolchain.h"

/* The folder of the wrapper directory that keeps what Wine takes seconds to make. */
#define WINE_FOLDER "wine"

/* The line of [tools] for Microsoft's C library, on which the tools run if the toolchain has it. */
#define WINE_C_LIBRARY_KEY "compiler.ucrtbase"

#define WINE_DEBUGGER "winedbg.exe"

/* The recorded path "wine", else one on PATH or in a usual place, else NULL. `toolchain` may be NULL. */
const char *wine_find(const struct toolchain *toolchain);
/* The same, but ends the run if there is none to run `program` with. */
const char *wine_require(const struct toolchain *toolchain, const char *program);
/* The wineserver that belongs to a wine program, or NULL. */
const char *wine_find_server(const char *wine);
/* The same, but ends the run if there is none. */
const char *wine_server_of(const char *wine);

/* Paths, as text alone. "/a/b" is "Z:\a\b"; a relative path only changes its slashes. */
const char *wine_to_windows(const char *path);
/* The same for each, joined by ";". */
const char *wine_to_windows_list(struct strings paths);
/* The reverse. Letter case stays as the program spelled it: see file_find_any_case(). */
const char *wine_to_host(const char *path);

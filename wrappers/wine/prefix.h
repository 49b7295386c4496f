/* Inside wine/ only: the registry and drive C of a session. `temporary` is the Windows path for TMP and TEMP, or NULL
 * for a folder of the prefix. */
#pragma once
#include "wrappers/wine/session.h"

/* Makes Wine load its own DLLs and programs although drive C has no copy of them. */
#define WINE_BARE_VARIABLE "WINEBOOTSTRAPMODE=1"
#define WINE_AS_WINDOWS_10 "\n[Software\\\\Wine]\n\"Version\"=\"win10\"\n"

/* Only what compilers and their like need. `builtins` is the folder of Wine's own DLLs, or NULL if it is not known. */
void wine_prefix_make_bare(const struct wine_session *session, const char *builtins, const char *temporary);

/* A copy of `base`, in which only programs, DLLs and large files are links. `settings` are added to the user's
 * registry. A `light` one has no services and no COM classes. */
void wine_prefix_clone(const struct wine_session *session, const char *base, const char *temporary,
                       const char *settings, bool light);
/* Installs DLLs in the system folder. Returns the WINEDLLOVERRIDES that prefer them, and any copy of Microsoft's C++
 * runtime that lies beside a program, to Wine's own. */
const char *wine_prefix_install(const struct wine_session *session, struct strings libraries, bool is_32_bit);

/* Copies a prefix's user registry with `more` at its end, where the last value of a name wins. */
void wine_prefix_copy_settings(const char *from, const char *to, const char *more);

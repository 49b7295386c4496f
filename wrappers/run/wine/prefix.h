/* Inside wine/ only: the registry and drive C of a session. `temporary` is the Windows path for TMP and TEMP, or NULL
 * for a folder of the prefix. */
#pragma once
#include "wrappers/run/wine/session.h"

/* Makes Wine load its own DLLs and programs although drive C has no copy of them. */
#define WINE_BARE_VARIABLE "WINEBOOTSTRAPMODE=1"
#define WINE_AS_WINDOWS_10 "\n[Software\\\\Wine]\n\"Version\"=\"win10\"\n"

/* Only what compilers and their like need. `builtins` is the folder of Wine's own DLLs, or NULL if it is not known. */
void wine_prefix_make_bare(const struct wine_session *session, const char *builtins, const char *temporary);

/* A copy of `base`, which no write to the copy reaches. Wine's programs and DLLs are linked. */
void wine_prefix_clone(const struct wine_session *session, const char *base, const char *temporary);
/* Keeps Wine from starting the program of this name in system32. */
void wine_prefix_disable(const struct wine_session *session, const char *program);

/* Writes a registry file with `more` at its end, where the last value of a name wins. */
void wine_prefix_copy_registry(const char *from, const char *to, const char *name, const char *more);

const char *wine_prefix_system_folder(const struct wine_session *session);

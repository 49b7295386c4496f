/* Inside wine/ only: the registry and drive C of a session. `temporary` is the Windows path for TMP and TEMP, or NULL
 * for a folder of the prefix. */
#pragma once
#include "support/base/buffer.h"
#include "wrappers/wine/session.h"

/* Makes Wine load its own DLLs and programs although drive C has no copy of them. */
#define WINE_BARE_VARIABLE "WINEBOOTSTRAPMODE=1"
#define WINE_AS_WINDOWS_10 "\n[Software\\\\Wine]\n\"Version\"=\"win10\"\n"

/* Only what compilers and their like need. `builtins` is the folder of Wine's own DLLs, or NULL if it is not known. */
void wine_prefix_make_bare(const struct wine_session *session, const char *builtins, const char *temporary);

/* The registry of `base`, and links to its drive C. A `light` one has no services and no COM classes. */
void wine_prefix_clone(const struct wine_session *session, const char *base, const char *temporary, bool light,
                       bool for_program);
/* Installs DLLs in the system folder. Returns the WINEDLLOVERRIDES that prefer them to Wine's own. With
 * `whole_runtime` they also prefer any copy of Microsoft's C++ runtime that lies beside a program. */
const char *wine_prefix_install(const struct wine_session *session, struct strings libraries, bool is_32_bit,
                                bool whole_runtime);

/* Copies a prefix's user registry with `more` at its end, where the last value of a name wins. */
void wine_prefix_copy_settings(const char *from, const char *to, const char *more);
/* Writes a file in place, since nothing reads a prefix before it is whole. */
void wine_prefix_put(const char *path, struct bytes contents);

/* Wine reads each of the host's fonts into a new prefix. Returns the variables that show it none. */
struct strings wine_prefix_hide_fonts(const struct wine_session *session);

/* Whether anyone can see a program's windows. */
bool wine_prefix_has_display(void);

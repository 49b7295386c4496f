/* Inside wine/ only: what is learned or made once for each installation of Wine. It is made in the user's cache, copied
 * to DIR/wine where that can be written, and never written again. */
#pragma once
#include "wrappers/record/toolchain.h"
#include "wrappers/wine/session.h"

/* The path of the file or folder of this kind. `make` must let it appear whole or not at all. */
const char *wine_base_kept(const struct toolchain *toolchain, const char *wine, const char *kind,
                           void (*make)(const struct toolchain *toolchain, const char *wine, const char *path));

/* $WINEPREFIX if it is a prefix, or else NULL. */
const char *wine_base_users_prefix(void);
/* The prefix that others are cloned from: the user's, or else our own. */
const char *wine_base_prefix(const struct toolchain *toolchain, const char *wine);

struct wine_answer {
    bool is_whole; /* nothing was killed meanwhile */
    const char *complaint;
    const char *libraries, *data; /* Wine's own folders, or NULL */
};

/* Starts the session with a program that asks where Wine keeps its files. `more` changes its environment. */
struct wine_answer wine_base_ask(struct wine_session *session, const char *wine, struct strings more, unsigned timeout);

/* Inside wine/ only: the behaviours of Wine that vcwrap relies on for speed, and that Wine does not promise. Each is
 * tried once for each installed Wine. Where one fails, a slower way that needs no such thing is taken. */
#pragma once
#include "wrappers/record/toolchain.h"

struct wine_abilities {
    /* The folder of Wine's own Windows programs, if this Wine runs in a bare prefix. Otherwise NULL: the full start. */
    const char *builtins;
    bool ntlm;   /* NTLM works in a bare prefix. Otherwise tools get the full start */
    bool watch;  /* the watch sees each change to drive C. Otherwise the drive is copied */
    bool signal; /* a tool that a signal ends can be told from one that succeeds. Otherwise tools get the parent */
};

struct wine_abilities wine_trials(const struct toolchain *toolchain, const char *wine);

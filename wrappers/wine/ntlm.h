/* cl's /FS and /MP reach mspdbsrv.exe by RPC with NTLM, for which Wine runs Samba's ntlm_auth. In a tool's private
 * session both ends are that tool's own processes, so this program takes the helper's place, and agrees to each step.
 * Users' programs never get it. */
#pragma once
#include "support/base/strings.h"

#define WINE_NTLM_HELPER "ntlm_auth"

/* Puts the helper in `directory`, and returns the change to PATH that lets Wine find it. */
const char *wine_ntlm_offer(const char *directory);

/* The helper's main function. */
int wine_ntlm_main(struct strings words);

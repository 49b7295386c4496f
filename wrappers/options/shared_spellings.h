/* The spellings that both cl and gcc have, with different meanings. The words around one tell whose it is. */
#pragma once
#include "support/base/strings.h"

/* For each word of a call of cl, whether it is gcc's although cl's table would take it too. */
const bool *shared_spellings_of_gnu(struct strings words);

/* Whether a word that gcc's table would take is cl's even in a call of cc. */
bool shared_spellings_always_cl(const char *word);

/* -Wl, and -Xlinker, whose pieces form one list of ld's arguments across the call. */
#pragma once
#include "wrappers/options/verdict.h"

/* Gives those options their `pieces`, and marks what follows --whole-archive. */
void linker_pieces_read(struct invocation *invocation);

/* For an argument that has pieces, and for one piece. A GNU driver keeps those that mean something on Windows. */
struct verdict linker_pieces_verdict(const struct judge *judge, const struct argument *argument);
struct verdict linker_piece_verdict(const struct judge *judge, const struct argument *piece);

/* What link gets for a file that follows --whole-archive, and that would otherwise get `plain`. */
struct verdict linker_whole_archive(const struct argument *argument, struct verdict plain);

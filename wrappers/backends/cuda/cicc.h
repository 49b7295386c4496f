/* Line information without this machine in it. With -lineinfo or -G, cicc writes absolute paths into the PTX, and ptxas
 * adds the time and size of each file that the PTX gives none for. Neither has an option against that. So this program
 * stands in for cicc: it runs the real one, and then rewrites the .file directives, and nothing else. */
#pragma once
#include "wrappers/run/plan.h"

/* Puts the stand-in into the plan's directory. Returns the variables that have nvcc run it in place of the cicc in the
 * folder `real`. `maps` is as for cicc_rewrite(). */
struct strings cicc_install(struct plan *plan, const char *real, struct strings maps);

/* Whether this process is the stand-in. `arguments` start with the program's name. */
bool cicc_is_called(struct strings arguments);
int cicc_main(struct strings arguments);

/* `maps` holds pairs: a directory, then what to write in its place. The last pair that fits a path counts. */
const char *cicc_rewrite(const char *ptx, struct strings maps);

/* Inside os/ only: the paths to remove when the run ends. */
#pragma once

/* Removes them. Allocates nothing, so a signal handler or a console handler's thread may call it. */
void cleanup_run(void);

/* Supplied by each system: has interruptions call cleanup_run(). */
void cleanup_watch_interruptions(void);

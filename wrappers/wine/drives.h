/* The drives of a private prefix, and the working directory's name on them.
 *
 * Windows resolves ".." in the text of a path, so a drive whose root is the working directory would cut off its
 * parents. The fixed name is therefore a chain of private folders named "-", whose last is a link to the working
 * directory. Each folder before it mirrors one real parent with links to all that the parent holds, and the root of the
 * drive mirrors "/". */
#pragma once
#include "wrappers/run/launcher.h"

/* E: to V: */
enum { WINE_MOST_ADDED_DRIVES = 18 };

/* Sets the launcher's `directory` and `levels`. */
void wine_drives_name_directory(struct launcher *launcher);

/* Whether Windows programs can use this absolute path on Z:, with room for names below it. */
bool wine_drives_can_name(const char *path);

bool wine_drives_have(const struct launcher *launcher, char letter);
/* Both take absolute paths with forward slashes. */
const char *wine_drives_to_tool(const struct launcher *launcher, const char *path);
const char *wine_drives_to_host(const struct launcher *launcher, const char *path);

/* Makes all drives but C in a prefix's dosdevices. Returns the PWD from which Wine learns the working directory. */
const char *wine_drives_make(const struct launcher *launcher, const char *devices);
/* Moves what was written in the mirrors to the real parents. */
void wine_drives_collect(const struct launcher *launcher, const char *devices);

/* Ends the run on failure. */
void wine_link(const char *target, const char *link);

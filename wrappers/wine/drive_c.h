/* Inside wine/ only: drive C of a session. It shows the files of the base prefix, of Wine and of the toolset through
 * links, which Wine would follow when it writes or deletes. So a watch replaces a link by a copy just before that.
 * A linked folder becomes a folder of links. */
#pragma once
#include "support/base/strings.h"
#include "support/os/watch.h"

/* Makes `path` on the drive, and the folders above it, the session's own where they are links. */
void wine_drive_c_own(const char *drive, const char *path);

/* Call it once the drive is filled. Without a watch, be it for `may_watch` or for the system, everything is copied now,
 * and the result is NULL. */
struct os_watch *wine_drive_c_protect(const char *drive, bool may_watch);

/* A line for each of the drive's own files outside its temporary folder: its path on the drive, a tab, and its state.
 */
struct strings wine_drive_c_files(const char *drive);

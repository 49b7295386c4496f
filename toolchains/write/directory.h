/* The wrapper directory as `init` takes it over and leaves it. */
#pragma once
#include "toolchains/write/files.h"

/* Makes or locks the directory, and reads what is there. One that `init` did not make is refused. A new one is removed
 * again if the run fails before directory_begin_writing(). Returns the lock to release at the end. */
struct os_lock *directory_open(struct survey *survey);

/* Saves the settings, and makes the wrappers refuse until directory_finish() has run. If nothing is to change, they go
 * on working. */
void directory_begin_writing(struct survey *survey);

/* Removes what only an earlier `init` wrote, then writes vcwrap.local and, last, the lock. */
void directory_finish(struct survey *survey, const char *lock_text);

/* One phrase, as "changed: PATH", for each file that is no longer as `init` wrote it: the wrappers, the Bazel files,
 * the view of CUDA. Or one that says that the directory is not where `init` wrote it. */
struct strings directory_changes(const char *directory, const struct local *local, struct hashes *hashes);

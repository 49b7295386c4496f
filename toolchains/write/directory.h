/* The wrapper directory as `init` takes it over and leaves it. */
#pragma once
#include "toolchains/write/files.h"

/* Makes or locks the directory, and reads what is there. One that `init` did not make is refused. A new one is removed
 * again if the run fails before directory_commit(). Returns the lock to release at the end. */
struct os_lock *directory_open(struct survey *survey);

/* Makes the directory hold the survey's files, and records them in the ledger. It replaces and removes only what the
 * ledger lists, and changes nothing if another file is in the way. The wrappers refuse to run until it has finished,
 * unless nothing is to change. */
void directory_commit(struct survey *survey, const char *lock_text);

/* The ledger of a wrapper directory, whichever release wrote it; `data` is NULL if it has none. */
struct bytes directory_ledger(const char *directory, const struct local *local);

/* One phrase, as "changed: PATH", for each file that is no longer as `init` wrote it: the wrappers, the Bazel files,
 * the view of CUDA. Or one that says that the directory is not where `init` wrote it. Unless `hashes_all`, it reads
 * only files with new stamps. */
struct strings directory_changes(const char *directory, const struct local *local, bool hashes_all);

/* Files and directories. Unless it says otherwise, a function ends the run with a clear message when it cannot do its
 * job. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

#include <stdbool.h>

enum { KIBIBYTE = 1024, MEBIBYTE = 1024 * 1024 };

/* These follow links, and take NULL as a path that does not exist. */
bool file_exists(const char *path);
bool directory_exists(const char *path);
/* These follow none. */
bool file_name_is_taken(const char *path);
bool directory_is_real(const char *path);
/* Whether `path` is one of the files or directories `others`, under any name. */
bool file_is_among(const char *path, struct strings others);

/* Reads at most `limit` bytes; a longer file is refused. `what` names its kind in messages: "response file". */
struct bytes file_read(const char *path, const char *what, size_t limit);
/* The same, decoded from whatever encoding it was saved in. */
const char *file_read_text(const char *path, const char *what, size_t limit);
/* NULL if the file is missing, unreadable, binary or over `limit`. */
const char *file_try_text(const char *path, size_t limit);
/* Like os_map(), for a file that has to be there. */
struct bytes file_map(const char *path);

/* Whether the file has exactly these bytes, those of another, or this text somewhere. False if it cannot be read. */
bool file_holds(const char *path, struct bytes contents);
bool file_equals(const char *path, const char *other);
bool file_contains(const char *path, const char *text);
/* Whether two files have one size, and the same first `size` bytes. */
bool file_starts_alike(const char *a, const char *b, size_t size);

/* Replaces the file whole or not at all, and makes its directory. A file that already has these bytes keeps its time.
 */
void file_write(const char *path, struct bytes contents);
void file_write_text(const char *path, const char *text);
/* Likewise; the copy can be run. */
void file_copy_program(const char *from, const char *to);
/* A hard link where the system allows one, else a copy. Replaces `to` whole, and makes its directory. */
void file_link_or_copy(const char *from, const char *to);
/* A name beside `path` for its next contents. It is removed when the run ends, unless file_commit() has taken it. */
const char *file_stage(const char *path);
void file_commit(const char *staged, const char *path);
/* Removes a file, a link or a whole directory, if it is there. */
void file_remove(const char *path);

void directory_make(const char *path);
/* A new private directory under the system's temporary one. It is removed when the run ends, by a signal too. */
const char *directory_temporary(void);
/* The sorted names in a directory; none if it does not exist. Unlike os_list(), it takes no unreadable one for empty.
 */
struct strings directory_list(const char *path);
/* Likewise the files below `root`, relative to it. Follows links, short of loops, and leaves out broken ones. */
struct strings directory_files(const char *root);

/* `relative` below `directory` as it is spelled on disk, whatever its letter case; NULL if there is none. */
const char *file_find_any_case(const char *directory, const char *relative);

/* The entries of a variable like PATH, unquoted. */
struct strings file_search_path(const char *variable);
/* The first program of this name (plus ".exe" on Windows) on PATH, or NULL. */
const char *file_find_program(const char *name);

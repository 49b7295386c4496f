/* What those need who must not mistake one file for another, or an unreadable one for none. */
#pragma once
#include "support/os/os.h"

/* The sorted names in a directory. Returns false if it cannot be read to its end. */
bool os_try_list(const char *directory, struct strings *names);
/* Whether the last failure only means that the path leads to nothing. */
bool os_error_is_missing(void);

/* What a symbolic link says; NULL if it is none. Windows gives "" for any link. */
const char *os_read_link(const char *path);
/* A number that no other file of that volume has now; 0 if there is no such file. Follows no link at the path's end. */
uint64_t os_file_number(const char *path);

/* Gives back the memory in which os_map() keeps what has been read. The bytes stay valid. */
void os_forget_pages(struct bytes mapped);

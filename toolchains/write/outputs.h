/* Puts the files of a list on disk, for directory_commit(). */
#pragma once
#include "toolchains/write/files.h"

/* Whether the directory already holds the file as it is wanted. */
bool output_is_current(const struct survey *survey, const struct output *output);

/* Writes the file anew. The program that the wrappers are links to has to come before them. */
void output_write(const struct survey *survey, const struct output *output);

/* Removes a file or a link, and the folders that this leaves empty. */
void output_remove(const struct survey *survey, const char *name);

/* Removes what a killed run was staging, for the files of the ledger and for `names`. */
void outputs_sweep(const struct survey *survey, struct strings names);

/* The files and links below a folder of `directory`, or that file itself, relative to `directory`. Follows no link. */
struct strings outputs_on_disk(const char *directory, const char *name);

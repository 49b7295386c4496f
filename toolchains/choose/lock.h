/* vcwrap.lock: what decides the output, with no path of the machine. */
#pragma once
#include "toolchains/choose/survey.h"

/* Lists each file of each tree with its hash, so that `verify` can name the one that changed. */
#define MANIFEST_FILE "vcwrap.files"

/* One line "HASH NAME/RELATIVE" for each file of the tree. */
const char *lock_list_tree(const char *name, const char *directory);
/* What the lock holds for a tree with this listing. */
const char *lock_tree_value(const char *listing);

/* Adds the fingerprint and the settings to the surveyed lock, and returns the file's text. */
const char *lock_finish(struct survey *survey);

/* Reads a lock. A file that is none, or is from a newer vcwrap, ends the run. */
struct lock lock_read(const char *path);

/* Gives the survey the settings that `survey->locked` records. */
void lock_apply_settings(struct survey *survey);

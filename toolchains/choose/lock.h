/* vcwrap.lock: what decides the output, with no path of the machine. */
#pragma once
#include "toolchains/choose/survey.h"

/* Adds the fingerprint and the settings to the surveyed lock, and returns the file's text. */
const char *lock_finish(struct survey *survey);

/* Reads a lock. A file that is none, or is from a newer vcwrap, ends the run. */
struct lock lock_read(const char *path);

/* Gives the survey the settings that `survey->locked` records. */
void lock_apply_settings(struct survey *survey);

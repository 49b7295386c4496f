/* vcwrap.ini: the settings that people read and edit. */
#pragma once
#include "wrappers/record/schema.h"

/* A key that the file lacks has its initial value, so only `backend` can be NULL. For a back end that builds for Linux,
 * `target` is Linux. An unknown key, a bad value or a newer format ends the run. `path` is for messages. */
struct settings settings_parse(const char *text, const char *path);

/* A flag rule up to its comment, which is a # or ; that starts a word outside quotes. */
const char *settings_without_comment(const char *rule);

/* A setting's value as text, in its usual spelling. */
const char *settings_text(const struct settings *settings, const struct key *key);

/* The settings as a lock holds them: SECTION.KEY for each that decides the output and is not at its initial value. */
struct ini settings_for_lock(const struct settings *settings);

/* Those in one spelling, without comments: what their hash is taken of. */
const char *settings_canonical(const struct settings *settings);

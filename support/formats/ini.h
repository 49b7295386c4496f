/* The format of vcwrap.ini, vcwrap.lock and vcwrap.local: `[section]` lines, `key = value` lines, and comment lines
 * that start with # or ;. Names ignore letter case. A key may repeat. */
#pragma once
#include "support/base/strings.h"

struct ini_entry {
    const char *section, *key, *value;
    unsigned line;
};

struct ini {
    LIST_OF(struct ini_entry);
};

/* `path` is for messages. A malformed line ends the run. */
struct ini ini_parse(const char *text, const char *path);

/* The last value of a key, or NULL. */
const char *ini_get(const struct ini *ini, const char *section, const char *key);
struct strings ini_get_all(const struct ini *ini, const char *section, const char *key);

void ini_add(struct ini *ini, const char *section, const char *key, const char *value);

/* The entries, grouped by section in the order of first use. */
const char *ini_format(const struct ini *ini);

/* `text` with one key set, and every other line as it was. */
const char *ini_edit(const char *text, const char *section, const char *key, const char *value);

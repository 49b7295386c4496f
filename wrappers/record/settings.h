/* vcwrap.ini: the settings that people read and edit. */
#pragma once
#include "wrappers/formats/ini.h"

enum { SETTINGS_FORMAT = 1 };

struct setting {
    const char *section, *key;
    const char *initial; /* the value when the file has none */
    const char *choices; /* space-separated, "NUMBER" among them for any; NULL for free text */
    const char *help;
};

/* Ends with a zeroed row. */
extern const struct setting setting_table[];

struct settings {
    struct ini values; /* checked, unquoted, and with choices in their usual spelling */
};

/* An unknown key, a bad value or a newer format ends the run. `path` is for messages. */
struct settings settings_parse(const char *text, const char *path);

/* Never NULL: a key that the file lacks has its initial value. */
const char *settings_get(const struct settings *settings, const char *section, const char *key);
bool settings_is_on(const struct settings *settings, const char *section, const char *key);

/* The settings in one spelling, without comments: what their hash is taken of. */
const char *settings_canonical(const struct settings *settings);

/* Ends the run if the file comes from a newer vcwrap. For all three files. */
void settings_check_format(const struct ini *file, const char *path);

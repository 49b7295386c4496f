/* What Windows keeps for old programs: code pages and 8.3 names. */
#pragma once
#include "support/base/strings.h"

/* `text` decoded from each code page that a console program may have printed it in, the likeliest first. Elsewhere
 * the one reading is in the code page that Wine has. */
struct strings os_legacy_readings(const char *text);

/* `text` decoded from the ANSI code page, as Microsoft's tools read a file without a BOM. */
const char *os_from_ansi(const char *text);

/* A name that is not UTF-8, as this system can hold it. Windows reads it in the OEM code page, as Explorer does. */
const char *os_name_from_legacy(const char *name);

/* The 8.3 form of an absolute path that exists. Where the volume keeps no such names, or on failure, `path` itself. */
const char *os_short_path(const char *path);

#include "support/os/legacy.h"

#include "support/base/encoding.h"

struct strings os_legacy_readings(const char *text) {
    return STRINGS(os_from_ansi(text));
}

const char *os_from_ansi(const char *text) {
    return encoding_from_western(text);
}

const char *os_name_from_legacy(const char *name) {
    return name;
}

const char *os_short_path(const char *path) {
    return path;
}

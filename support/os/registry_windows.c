#include "support/os/registry.h"

#include "support/base/buffer.h"
#include "support/base/text.h"
#include "support/os/wide_windows.h"

static const char *read_value(HKEY hive, REGSAM view, const char *key, const char *name) {
    HKEY opened = NULL;
    if (RegOpenKeyExW(hive, wide_from_text(key), 0, KEY_QUERY_VALUE | view, &opened) != ERROR_SUCCESS)
        return NULL;
    DWORD type = 0, size = WIDE_PATH_SIZE * sizeof(wchar_t);
    wchar_t *value = arena_allocate(size);
    LSTATUS status =
        RegGetValueW(opened, NULL, wide_from_text(name), RRF_RT_REG_SZ | RRF_RT_REG_DWORD, &type, value, &size);
    RegCloseKey(opened);
    if (status == ERROR_SUCCESS && type == REG_DWORD)
        return text_format("%u", (unsigned)bytes_number((struct bytes){(const char *)value, size}, 0, size));
    return status == ERROR_SUCCESS && *value ? wide_to_text(value) : NULL;
}

const char *os_registry_text(const char *key, const char *name) {
    const char *value = NULL;
    for (int i = 0; i < 4 && !value; i++)
        value = read_value(i < 2 ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER, i % 2 ? KEY_WOW64_64KEY : KEY_WOW64_32KEY,
                           key, name);
    return value;
}

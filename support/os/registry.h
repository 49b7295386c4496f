/* The Windows registry, which other systems lack. */
#pragma once

/* A value under HKEY_LOCAL_MACHINE or else HKEY_CURRENT_USER, in the 32-bit view or else the 64-bit one; or NULL.
 * A number comes as decimal text. */
const char *os_registry_text(const char *key, const char *name);

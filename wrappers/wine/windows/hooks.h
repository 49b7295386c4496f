/* Ways to take the place of a function of Wine's in this process. Each does nothing if there is no such function. */
#pragma once
#include "wrappers/wine/windows/common.h"

/* For all callers. The function itself can no longer be called. */
void replace_function(HMODULE module, const char *name, any_function *replacement);
/* For the one module, which imports it from `library`. */
void replace_import(HMODULE module, const char *library, const char *name, any_function *replacement);
/* For all callers of one of ntdll's system calls. Returns the original, or NULL if it is left as it was. */
any_function *wrap_system_call(const char *name, any_function *wrapper);

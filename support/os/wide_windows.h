/* Inside os/ only: text and paths as the Windows API takes them. */
#pragma once
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { WIDE_PATH_SIZE = 32768 };

wchar_t *wide_from_text(const char *text);
char *wide_to_text(const wchar_t *wide);

/* Writes the absolute form of `path` with the \\?\ prefix, which lifts the limit of 260 characters. Allocates nothing.
 */
void wide_write_path(const char *path, wchar_t result[WIDE_PATH_SIZE]);
/* The same in the arena, prefixed only where the length calls for it. */
wchar_t *wide_from_path(const char *path);
/* With forward slashes and no prefix. */
const char *wide_to_path(const wchar_t *wide);

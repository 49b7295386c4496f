/* Inside os/ only: text, paths and files as the Windows API takes them. */
#pragma once
#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <stdint.h>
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

/* A virus scanner or the indexer often holds a new file for a moment. This is how many milliseconds to allow. */
enum { WIDE_PATIENCE = 2000 };
/* Sleeps a little, unless GetTickCount64() has reached `deadline`. Returns whether it did. */
bool wide_pause(uint64_t deadline);

/* CreateFileW, patiently, and sharing everything. NULL on failure. */
HANDLE wide_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags);
/* Takes NULL, and keeps the last error. */
void wide_close(HANDLE handle);

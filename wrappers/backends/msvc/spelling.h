/* From a path that a tool printed, in lower case or in a code page that lacks its letters, to the file. */
#pragma once
#include "wrappers/run/launcher.h"

/* The code page of a tool's output depends on its console, which is not always ours. Text is therefore matched by its
 * shape: ASCII stays itself in every code page, and any other character takes one or two bytes. */
enum code_page { CODE_PAGE_UTF8, CODE_PAGE_SINGLE_BYTE, CODE_PAGE_DOUBLE_BYTE, CODE_PAGE_COUNT };

/* What follows `text` in `printed`, or NULL. Ignores letter case. */
const char *msvc_spelling_after(const char *printed, const char *text, enum code_page page);

/* The files of this host that a printed path stands for. Several, if the code page lost what tells them apart. */
struct strings msvc_spelling_files(const struct launcher *launcher, const char *printed);
/* One of those, or else the path as it would be on this host. */
const char *msvc_spelling_host_path(const struct launcher *launcher, const char *printed);

/* A path of this host, in UTF-8, as it is spelled on disk; NULL if there is no such file. */
const char *msvc_spelling_on_disk(const char *path);

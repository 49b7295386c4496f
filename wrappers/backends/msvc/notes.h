/* What cl's /showIncludes prints, in any of its 14 languages and in any code page. */
#pragma once
#include "wrappers/base/strings.h"

/* The path in a note, byte for byte as it was printed; NULL if `line` is no note. */
const char *msvc_note_path(const char *line);

/* The files of this host that a printed path stands for. Several, if the code page lost what tells them apart. */
struct strings msvc_note_files(const char *printed);

/* Whether a line that is no known note has the shape of one: words and a colon, then the path of a file. */
bool msvc_note_is_likely(const char *line);

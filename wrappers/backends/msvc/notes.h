/* The headers that cl read. Its /showIncludes notes come in 14 languages and in a code page, which may lose letters.
 * Its /sourceDependencies report has every letter, but in lower case. Together they give the exact files. */
#pragma once
#include "wrappers/run/includes.h"
#include "wrappers/run/launcher.h"

struct msvc_notes {
    struct includes *includes;
    struct strings printed; /* the path of each note, once */
    struct string_set seen;
    enum os_stream stream;  /* where cl printed them */
    struct strings reports; /* the files of /sourceDependencies, some of which may never be written */
};

/* Adds to `flags` what makes cl name the headers. */
struct msvc_notes *msvc_notes_request(const struct launcher *launcher, const struct invocation *invocation,
                                      struct plan *plan, struct strings *flags);

/* The path in a note, byte for byte as it was printed; NULL if `line` is no note. */
const char *msvc_note_path(const char *line);

/* Returns whether `line` was a note. */
bool msvc_notes_take(struct msvc_notes *notes, enum os_stream stream, const char *line);

/* Reports the headers as the caller asked. Ends the run if one of them cannot be found. */
void msvc_notes_deliver(const struct msvc_notes *notes, const struct launcher *launcher);

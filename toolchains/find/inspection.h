/* Asks libclang about headers, through the program vcwrap-inspect. */
#pragma once
#include "support/base/capture.h"

#define INSPECTION_PROGRAM "vcwrap-inspect" OS_PROGRAM_SUFFIX

enum diagnostic_level { DIAGNOSTIC_NOTE, DIAGNOSTIC_WARNING, DIAGNOSTIC_ERROR };

struct diagnostic {
    enum diagnostic_level level;
    const char *category; /* clang's: "Parse Issue", "User-Defined Issue" */
    bool in_system_header;
    const char *file; /* normalized; empty if it has no place */
    unsigned line;
    const char *message;
};

struct inspection {
    LIST_OF(struct diagnostic); /* each followed by its notes */
    const char *libclang;       /* "libclang 19.1.7"; NULL if it did not run */
    const char *failure;        /* then, why not */
};

/* Parses the C++ `text` with clang's `arguments`. `replacements` alternates the paths of headers and the texts that
 * stand in for them. It parses on after errors, and after an include that is missing. */
struct inspection inspection_parse(const char *text, struct strings arguments, struct strings replacements);

/* Reads what `vcwrap-inspect parse` prints. Lines that are no records are skipped. */
struct inspection inspection_read(const char *records);

/* Beside this program or in ../libexec/vcwrap; NULL if it is in neither. */
const char *inspection_program(void);

/* Runs it with these arguments. If it is missing or fails, `err` is the reason in one line. */
struct capture inspection_run(struct strings arguments);

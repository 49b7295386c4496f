/* What a link's inputs define and ask for. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

struct coff_symbol {
    const char *name;
    bool is_code, in_archive;
};

struct coff_contents {
    LIST_OF(struct coff_symbol); /* external symbols that are defined here */
    struct strings libraries;    /* named by /DEFAULTLIB directives, as #pragma comment(lib) writes them */
    bool has_dwarf;              /* found along with the symbols */
    bool is_x86;                 /* C names then start with an underscore */
    bool has_bitcode;            /* LLVM's, from -flto; whether it has DWARF is not known */
    bool has_ltcg;               /* objects from cl's /GL */
    const char *opaque; /* the first input whose symbols cannot be read: from /GL, or bitcode with no symbol table */
};

enum coff_wanted { COFF_SYMBOLS, COFF_LIBRARIES };

/* Adds what an object, LLVM bitcode or an archive of them holds. Anything else adds nothing. */
void coff_scan(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents);
void coff_scan_file(const char *path, enum coff_wanted wanted, struct coff_contents *contents);

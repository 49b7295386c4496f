/* LLVM bitcode, as -flto writes it. Only the symbol table that LLVM adds for linkers ("irsymtab") is read. */
#pragma once
#include "support/formats/coff.h"

bool bitcode_is(struct bytes file);

/* Adds what is wanted, and gives the text of the linker's directives. Returns false if the file has no symbol table. */
bool bitcode_scan(struct bytes file, enum coff_wanted wanted, struct coff_contents *contents, struct bytes *directives);

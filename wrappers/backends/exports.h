/* /EXPORTALL, vcwrap's own link option. It serves windows_export_all_symbols on any host: Bazel's own DEF parser
 * works only on Windows. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/plan.h"

/* Turns /EXPORTALL into a /DEF: file that lists the symbols of the inputs, for any back end. A DEF file of the caller's
 * that says anything takes precedence, as it does in Bazel. */
void exports_read(struct invocation *invocation, struct plan *plan);

/* Under this name the program takes the place of Bazel's DEF parser, for BUILD files that read the output group
 * def_file. The arguments are the DEF file, the DLL's name, and objects or @files that list them. */
#define EXPORTS_DEF_PARSER "def_parser"
int exports_def_parser_main(struct strings arguments);

/* And under this one, of the nm that CMake's WINDOWS_EXPORT_ALL_SYMBOLS asks on Linux. It prints, in nm's POSIX format,
 * the symbols that /EXPORTALL would export. */
#define EXPORTS_LISTER "list-exports"
int exports_lister_main(struct strings arguments);

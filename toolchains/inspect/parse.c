#include "support/base/file.h"
#include "support/base/text.h"
#include "toolchains/inspect/inspect.h"
#include "toolchains/inspect/libclang.h"

#include <string.h>

enum { FILE_LIMIT = 64 * MEBIBYTE };

/* Takes the string over, and makes it fit in one field. */
static const char *field(const struct libclang *clang, CXString string) {
    const char *borrowed = clang->getCString(string);
    char *text = text_format("%s", borrowed ? borrowed : "");
    clang->disposeString(string);
    for (char *c = text; (c = strpbrk(c, "\t\r\n"));)
        *c = ' ';
    return text;
}

static void add_records(const struct libclang *clang, CXDiagnosticSet set, struct buffer *records) {
    for (unsigned i = 0; set && i < clang->getNumDiagnosticsInSet(set); i++) {
        CXDiagnostic diagnostic = clang->getDiagnosticInSet(set, i);
        enum CXDiagnosticSeverity severity = clang->getDiagnosticSeverity(diagnostic);
        CXSourceLocation location = clang->getDiagnosticLocation(diagnostic);
        CXFile file = NULL;
        unsigned line = 0;
        clang->getExpansionLocation(location, &file, &line, NULL, NULL);
        const char *level = severity >= CXDiagnostic_Error     ? "error"
                            : severity == CXDiagnostic_Warning ? "warning"
                                                               : "note";
        buffer_format(records, "%s\t%s\t%s\t%s\t%u\t%s\n", level,
                      field(clang, clang->getDiagnosticCategoryText(diagnostic)),
                      clang->Location_isInSystemHeader(location) ? "system" : "user",
                      file ? field(clang, clang->getFileName(file)) : "", line,
                      field(clang, clang->getDiagnosticSpelling(diagnostic)));
        add_records(clang, clang->getChildDiagnostics(diagnostic), records);
    }
}

int inspect_parse(const struct cli_call *call) {
    struct strings arguments = text_split(file_read_text(call->operands.items[0], "request", FILE_LIMIT), "\n");
    struct strings replaced = cli_values(call, "--replace"), sources = cli_values(call, "--with");
    if (replaced.count != sources.count)
        fail_usage("each --replace needs one --with");
    struct CXUnsavedFile *files = arena_allocate((replaced.count + 1) * sizeof *files);
    for (size_t i = 0; i < replaced.count; i++) {
        struct bytes contents = file_read(sources.items[i], "header", FILE_LIMIT);
        files[i] = (struct CXUnsavedFile){replaced.items[i], contents.data, (unsigned long)contents.size};
    }
    struct libclang clang = libclang_load();
    CXIndex index = clang.createIndex(0, 0);
    CXTranslationUnit unit = NULL;
    enum CXErrorCode error = clang.parseTranslationUnit2(index, NULL, arguments.items, (int)arguments.count, files,
                                                         (unsigned)replaced.count, CXTranslationUnit_KeepGoing, &unit);
    if (error != CXError_Success)
        fail("libclang could not parse with these arguments (its error %d)", (int)error);
    struct buffer records = {0};
    buffer_format(&records, "libclang\t%s\n", field(&clang, clang.getClangVersion()));
    add_records(&clang, clang.getDiagnosticSetFromTU(unit), &records);
    clang.disposeTranslationUnit(unit);
    clang.disposeIndex(index);
    print("%s", buffer_text(&records));
    return 0;
}

#include "wrappers/backends/exports.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/coff.h"
#include "wrappers/options/response.h"
#include "wrappers/options/verdict.h"

#include <string.h>

/* What compilers make for their own use, and what belongs to import libraries and to each DLL itself. */
static const char internal_symbols[] =
    ".* __imp_* _head_* *_iname *_IMPORT_DESCRIPTOR* *_NULL_THUNK_DATA ??_C@* ??_G* ??_E* ??_R* __real@* __xmm@* "
    "__ymm@* __zmm@* _CT??* _CTA*?* _TI*?* __clang_call_terminate __emutls_* *__vcwrap_once_* DllMain* _DllMain@* "
    "*$*@?0*";

static bool is_internal(const char *name) {
    return !*name || strpbrk(name, "\" =;,") || text_matches_any(name, internal_symbols);
}

/* link.exe reads these as keywords in a DEF file, and takes quotes for a part of the name. */
static const char keywords[] =
    "BASE CODE CONSTANT DATA DESCRIPTION EXETYPE EXPORTAS EXPORTS HEAPSIZE IMPORTS LIBRARY NAME "
    "NONAME OLD PRIVATE PROTMODE REALMODE SECTIONS SEGMENTS STACKSIZE STUB VERSION VXD";

static void scan_inputs(struct arguments arguments, struct coff_contents *contents) {
    LIST_FOR_EACH(argument, arguments) {
        if (argument->pieces && !argument->ruling)
            scan_inputs(*argument->pieces, contents);
        else if (argument->role == ROLE_INPUT || argument_is(argument, DIALECT_LINK, "WHOLEARCHIVE:"))
            coff_scan_file(argument->value, COFF_SYMBOLS, contents);
    }
}

/* The name under which a symbol is exported; NULL if it is not, or has been. */
static const char *exported_name(const struct coff_contents *contents, const char *name, struct string_set *seen) {
    if (is_internal(name) || !string_set_add(seen, name))
        return NULL;
    return name + (contents->is_x86 && *name == '_' && !strchr(name, '@'));
}

static bool is_keyword(const char *name) {
    return *name >= 'B' && *name <= 'V' && text_among(name, keywords);
}

/* Returns the text of a DEF file, and adds to `options` the names that cannot stand in one. */
static const char *definitions_of(const struct coff_contents *contents, struct strings *options) {
    struct string_set seen = {0};
    struct buffer text = {0};
    buffer_add_text(&text, "EXPORTS\n");
    LIST_FOR_EACH(symbol, *contents) {
        const char *name = exported_name(contents, symbol->name, &seen);
        if (name && is_keyword(name))
            strings_add(options, text_format("/EXPORT:%s%s", symbol->name, symbol->is_code ? "" : ",DATA"));
        else if (name)
            buffer_format(&text, "    %s%s\n", name, symbol->is_code ? "" : " DATA");
    }
    return buffer_text(&text);
}

/* Bazel gives every DLL a DEF file, and an empty one if the target has none. */
static bool says_nothing(const char *path) {
    const char *text = file_try_text(path, MEBIBYTE);
    struct strings lines = text_split(text ? text : "?", "\r\n");
    LIST_FOR_EACH(line, lines)
        if (*text_trim(*line) && *text_trim(*line) != ';')
            return false;
    return true;
}

static void settle(struct invocation *invocation, const struct argument *argument, struct verdict verdict) {
    argument_settle(&invocation_arguments(invocation).items[argument - invocation->items], verdict);
}

void exports_read(struct invocation *invocation, struct plan *plan) {
    const struct argument *request =
        invocation->tool == TOOL_LINK ? invocation_last(invocation, ROLE_EXPORT_ALL) : NULL;
    if (!request)
        return;
    const struct argument *given = invocation_find(invocation, DIALECT_LINK, "DEF:");
    if (given && !says_nothing(given->value)) {
        settle(invocation, request, verdict_drop("the DEF file decides what is exported"));
        return;
    }
    struct coff_contents contents = {0};
    scan_inputs(invocation_arguments(invocation), &contents);
    if (contents.opaque) {
        settle(invocation, request,
               verdict_refuse(
                   text_format("the symbols of %s cannot be read, as with any object of /GL; compile it without "
                               "link-time optimisation, or give a DEF file",
                               contents.opaque)));
        return;
    }
    if (given)
        settle(invocation, given, verdict_drop("it is empty, and /EXPORTALL writes its own"));
    /* Beside the output, because the linker records the path in the PDB. */
    const char *path = text_concat(invocation_linked_file(invocation), ".exports.def");
    struct strings options = STRINGS(text_concat("/DEF:", path));
    plan_add_file(plan, (struct plan_file){.path = path, .text = definitions_of(&contents, &options)});
    invocation_append(invocation, options);
}

static void scan_object(const char *object, struct coff_contents *contents) {
    if (!file_exists(object))
        fail("there is no object file %s; compile it first", path_native(object));
    coff_scan_file(object, COFF_SYMBOLS, contents);
    if (contents->opaque)
        fail("the symbols of %s cannot be read; compile it without link-time optimisation", contents->opaque);
}

int exports_def_parser_main(struct strings arguments) {
    if (arguments.count < 2)
        fail_usage("usage: " EXPORTS_DEF_PARSER " DEF_FILE DLL_NAME [OBJECT | @FILE]...");
    struct strings inputs = strings_tail(arguments, 2), objects = {0}, keywords_left_out = {0};
    LIST_FOR_EACH(input, inputs)
        strings_extend(&objects, **input == '@'
                                     ? quoting_split(QUOTING_SHELL, file_read_text(*input + 1, "list of objects",
                                                                                   64 * (size_t)MEBIBYTE))
                                     : STRINGS(*input));
    struct coff_contents contents = {0};
    LIST_FOR_EACH(object, objects)
        scan_object(*object, &contents);
    file_write_text(arguments.items[0],
                    text_format("LIBRARY %s\n%s", arguments.items[1], definitions_of(&contents, &keywords_left_out)));
    return 0;
}

static void print_exports(const char *object, const char *prefix) {
    struct coff_contents contents = {0};
    struct string_set seen = {0};
    struct buffer text = {0};
    scan_object(object, &contents);
    LIST_FOR_EACH(symbol, contents) {
        const char *name = exported_name(&contents, symbol->name, &seen);
        if (name && is_keyword(name))
            fail("%s defines %s, which CMake cannot export since it is a keyword of DEF files; link with /EXPORTALL "
                 "in place of WINDOWS_EXPORT_ALL_SYMBOLS",
                 path_native(object), name);
        if (name)
            buffer_format(&text, "%s%s %c 0 0\n", prefix, name, symbol->is_code ? 'T' : 'D');
    }
    print("%s", buffer_text(&text));
}

int exports_lister_main(struct strings arguments) {
    struct strings words = response_expand(TOOL_CC, arguments, "gnu");
    bool names_files = strings_contain(words, "--print-file-name");
    LIST_FOR_EACH(word, words)
        if (**word != '-')
            print_exports(*word, names_files ? text_concat(*word, ": ") : "");
    return 0;
}

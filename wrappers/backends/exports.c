#include "wrappers/backends/exports.h"

#include "support/base/file.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/formats/coff.h"

#include <string.h>

/* What compilers make for their own use, and what belongs to import libraries and to each DLL itself. */
static const char *const internal_symbols[] = {
    ".*",
    "__imp_*",
    "_head_*",
    "*_iname",
    "*_IMPORT_DESCRIPTOR*",
    "*_NULL_THUNK_DATA",
    "??_C@*",
    "??_G*",
    "??_E*",
    "??_R*",
    "__real@*",
    "__xmm@*",
    "__ymm@*",
    "__zmm@*",
    "_CT??*",
    "_CTA*?*",
    "_TI*?*",
    "__clang_call_terminate",
    "__emutls_*",
    "*__vcwrap_once_*",
    "DllMain*",
    "_DllMain@*",
    "*$*@?0*",
};

static bool is_internal(const char *name) {
    for (size_t i = 0; i < COUNT_OF(internal_symbols); i++)
        if (text_matches(name, internal_symbols[i]))
            return true;
    return !*name || strpbrk(name, "\" =;,");
}

/* link.exe reads these as keywords in a DEF file, and takes quotes for a part of the name. */
static const char keywords[] =
    "BASE CODE CONSTANT DATA DESCRIPTION EXETYPE EXPORTAS EXPORTS HEAPSIZE IMPORTS LIBRARY NAME "
    "NONAME OLD PRIVATE PROTMODE REALMODE SECTIONS SEGMENTS STACKSIZE STUB VERSION VXD";

static struct coff_contents contents_of(const struct invocation *invocation) {
    struct coff_contents contents = {0};
    LIST_FOR_EACH(argument, *invocation)
        if (argument->role == ROLE_INPUT || argument_is(argument, DIALECT_LINK, "WHOLEARCHIVE:"))
            coff_scan_file(argument->value, COFF_SYMBOLS, &contents);
    return contents;
}

/* Returns the text of a DEF file, and adds to `options` the names that cannot stand in one. */
static const char *definitions_of(const struct coff_contents *contents, struct strings *options) {
    struct string_set seen = {0};
    struct buffer text = {0};
    buffer_add_text(&text, "EXPORTS\n");
    LIST_FOR_EACH(symbol, *contents) {
        if (is_internal(symbol->name) || !string_set_add(&seen, symbol->name))
            continue;
        const char *name = symbol->name + (contents->is_x86 && *symbol->name == '_' && !strchr(symbol->name, '@'));
        if (*name >= 'B' && *name <= 'V' && text_among(name, keywords))
            strings_add(options, text_format("/EXPORT:%s%s", symbol->name, symbol->is_code ? "" : ",DATA"));
        else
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

static void retire(struct argument *argument, const char *reason) {
    *argument = (struct argument){
        .words = argument->words, .value = "", .action = ACTION_DROP, .reason = reason, .by_setting = true};
}

void exports_prepare(struct invocation *invocation, struct plan *plan) {
    struct argument *request = invocation->tool == TOOL_LINK ? invocation_last(invocation, ROLE_EXPORT_ALL) : NULL;
    if (!request)
        return;
    struct argument *given = invocation_find(invocation, DIALECT_LINK, "DEF:");
    if (given && !says_nothing(given->value)) {
        retire(request, "the DEF file decides what is exported");
        return;
    }
    struct coff_contents contents = contents_of(invocation);
    if (contents.opaque) {
        retire(request, text_format("the symbols of %s cannot be read, as with any object of /GL; compile it without "
                                    "link-time optimisation, or give a DEF file",
                                    contents.opaque));
        request->action = ACTION_REFUSE;
        return;
    }
    if (given)
        retire(given, "it is empty, and /EXPORTALL writes its own");
    /* Beside the output, because the linker records the path in the PDB. */
    const char *path = text_concat(invocation->output ? invocation->output : "vcwrap", ".exports.def");
    struct strings options = STRINGS(text_concat("/DEF:", path));
    plan_add_file(plan, (struct plan_file){.path = path, .text = definitions_of(&contents, &options)});
    invocation_append(invocation, options);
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
    LIST_FOR_EACH(object, objects) {
        if (!file_exists(*object))
            fail("cannot list the symbols of %s: there is no such file", *object);
        coff_scan_file(*object, COFF_SYMBOLS, &contents);
    }
    if (contents.opaque)
        fail("the symbols of %s cannot be read; compile it without link-time optimisation", contents.opaque);
    file_write_text(arguments.items[0],
                    text_format("LIBRARY %s\n%s", arguments.items[1], definitions_of(&contents, &keywords_left_out)));
    return 0;
}

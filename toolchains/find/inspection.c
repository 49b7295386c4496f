#include "toolchains/find/inspection.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/find/places.h"

#include <string.h>

enum { FIELD_LEVEL, FIELD_CATEGORY, FIELD_OWNER, FIELD_FILE, FIELD_LINE, FIELD_MESSAGE, FIELD_COUNT };

const char *inspection_program(void) {
    return places_first(path_parent(os_executable()), INSPECTION_PROGRAM "|../libexec/vcwrap/" INSPECTION_PROGRAM);
}

struct capture inspection_run(struct strings arguments) {
    const char *program = inspection_program();
    if (!program)
        return (struct capture){.out = "", .err = INSPECTION_PROGRAM " is not beside vcwrap"};
    struct strings argv = STRINGS(program);
    strings_extend(&argv, arguments);
    struct capture capture = capture_output(argv);
    struct strings lines = text_split(capture.err, "\r\n");
    const char *own = lines.count ? text_after(lines.items[0], "vcwrap: ") : NULL;
    capture.err = own           ? own
                  : lines.count ? text_format(INSPECTION_PROGRAM " failed: %s", lines.items[0])
                                : text_format(INSPECTION_PROGRAM " ended with status %d", capture.result.status);
    return capture;
}

/* Empty fields count, which text_split() would drop. */
static struct strings fields_of(const char *line) {
    struct strings fields = {0};
    for (const char *tab; (tab = strchr(line, '\t')); line = tab + 1)
        strings_add(&fields, text_copy(line, (size_t)(tab - line)));
    strings_add(&fields, line);
    return fields;
}

/* "Debian clang version 19.1.7 (3~deb12u1)" becomes "libclang 19.1.7". */
static const char *library_name(const char *banner) {
    const char *version = strstr(banner, "version ");
    version = version ? version + strlen("version ") : "";
    return text_trim(text_format("libclang %.*s", (int)strspn(version, "0123456789."), version));
}

struct inspection inspection_read(const char *records) {
    struct inspection inspection = {0};
    struct strings lines = text_lines(records);
    LIST_FOR_EACH(line, lines) {
        struct strings all = fields_of(*line);
        const char *const *fields = all.items;
        unsigned long long number = 0;
        if (all.count == 2 && text_equal(fields[0], "libclang"))
            inspection.libclang = library_name(fields[1]);
        if (all.count != FIELD_COUNT || !text_to_number(fields[FIELD_LINE], &number))
            continue;
        LIST_ADD(&inspection, (struct diagnostic){
                                  .level = text_equal(fields[FIELD_LEVEL], "error")     ? DIAGNOSTIC_ERROR
                                           : text_equal(fields[FIELD_LEVEL], "warning") ? DIAGNOSTIC_WARNING
                                                                                        : DIAGNOSTIC_NOTE,
                                  .category = fields[FIELD_CATEGORY],
                                  .in_system_header = text_equal(fields[FIELD_OWNER], "system"),
                                  .file = *fields[FIELD_FILE] ? path_normalize(fields[FIELD_FILE]) : "",
                                  .line = (unsigned)number,
                                  .message = fields[FIELD_MESSAGE],
                              });
    }
    if (!inspection.libclang)
        inspection.failure = INSPECTION_PROGRAM " gave no answer";
    return inspection;
}

struct inspection inspection_parse(const char *text, struct strings arguments, struct strings replacements) {
    const char *directory = directory_temporary();
    const char *source = path_join(directory, "probe.cpp"), *request = path_join(directory, "request");
    struct strings all = STRINGS("-ferror-limit=0", "-fno-spell-checking"), command = STRINGS("parse", request);
    strings_extend(&all, arguments);
    strings_add(&all, source);
    file_write_text(source, text);
    file_write_text(request, strings_join(all, "\n"));
    for (size_t i = 0; i + 1 < replacements.count; i += 2) {
        const char *copy = text_format("%s/%zu.h", directory, i);
        file_write_text(copy, replacements.items[i + 1]);
        STRINGS_ADD(&command, "--replace", replacements.items[i], "--with", copy);
    }
    struct capture capture = inspection_run(command);
    return capture.succeeded ? inspection_read(capture.out) : (struct inspection){.failure = capture.err};
}

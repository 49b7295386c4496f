#include "wrappers/backends/cuda/cicc.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <limits.h>
#include <string.h>

/* The real cicc, then the maps: one a line. */
#define VARIABLE "VCWRAP_CICC"
#define DIRECTIVE "\n\t.file\t"

struct strings cicc_install(struct plan *plan, const char *real, struct strings maps) {
    const char *directory = plan_temporary(plan);
    plan_add_file(plan, (struct plan_file){.path = path_join(directory, "cicc"), .target = os_executable()});
    return STRINGS(text_concat("CICC_PATH=", directory),
                   text_format(VARIABLE "=%s\n%s", path_join(real, "cicc"), strings_join(maps, "\n")));
}

bool cicc_is_called(struct strings arguments) {
    return arguments.count && text_equal(path_name(arguments.items[0]), "cicc") && os_variable(VARIABLE);
}

static const char *map_path(const char *path, struct strings maps) {
    const char *mapped = path;
    for (size_t i = 0; i + 1 < maps.count; i += 2) {
        const char *rest = path_inside(path, maps.items[i]);
        if (rest)
            mapped = path_normalize(path_join(maps.items[i + 1], rest));
    }
    return mapped;
}

/* cicc writes a byte outside ASCII as three octal digits. */
static const char *escape_path(const char *path) {
    struct buffer result = {0};
    for (; *path; path++)
        buffer_format(&result, (unsigned char)*path > SCHAR_MAX ? "\\%03o" : "%c", (unsigned char)*path);
    return buffer_text(&result);
}

const char *cicc_rewrite(const char *ptx, struct strings maps) {
    struct strings escaped = {0};
    LIST_FOR_EACH(path, maps)
        strings_add(&escaped, escape_path(*path));
    struct buffer result = {0};
    for (const char *line; (line = strstr(ptx, DIRECTIVE));) {
        const char *end = line + 1 + strcspn(line + 1, "\r\n");
        const char *text = text_copy(line, (size_t)(end - line));
        const char *open = strchr(text, '"'), *close = strrchr(text, '"');
        buffer_add(&result, ptx, (size_t)(line - ptx));
        /* ptxas takes a time and size of 0 as none. */
        if (open == close)
            buffer_add_text(&result, text);
        else
            buffer_format(&result, "%.*s\"%s\", 1, 1", (int)(open - text), text,
                          map_path(text_copy(open + 1, (size_t)(close - open - 1)), escaped));
        ptx = end;
    }
    buffer_add_text(&result, ptx);
    return buffer_text(&result);
}

int cicc_main(struct strings arguments) {
    struct strings lines = text_lines(os_variable(VARIABLE));
    struct os_command command = {
        .argv = STRINGS(lines.items[0]),
        .environment = STRINGS(text_concat("CICC_PATH=", path_parent(lines.items[0])), VARIABLE),
    };
    strings_extend(&command.argv, strings_tail(arguments, 1));
    struct os_result result = os_run(&command);
    if (!result.started)
        fail("cannot run %s: %s; check the CUDA toolkit with 'vcwrap doctor'", lines.items[0], os_error());
    if (result.status)
        os_exit_like(result);
    for (size_t i = 1; i + 1 < arguments.count; i++) {
        const char *output = arguments.items[i + 1];
        if (text_equal(arguments.items[i], "-o") && text_ends(output, ".ptx"))
            file_write_text(output, cicc_rewrite(file_read_text(output, "PTX file", INT_MAX), strings_tail(lines, 1)));
    }
    return 0;
}

/* Every row that translates an option, or drops it as harmless, has a case in tests/inputs/meaning. */
#include "support/base/file.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "wrappers/options/invocation.h"

#include <string.h>

struct rows {
    LIST_OF(const struct option *);
};

static void add_rows_of(const char *wrapper, const char *arguments, struct rows *rows) {
    struct invocation invocation = invocation_parse(wrapper, quoting_split(QUOTING_SHELL, arguments));
    LIST_FOR_EACH(argument, invocation) {
        LIST_ADD(rows, argument->option);
        if (argument->role != ROLE_LINKER)
            continue;
        struct strings pieces = text_split(argument->value, ",");
        LIST_FOR_EACH(piece, pieces)
            LIST_ADD(rows, option_find(&gnu_link_options, *piece, "").option);
    }
}

static void add_rows_in(const char *path, const char *wrapper, struct rows *rows) {
    struct strings lines = text_lines(file_read_text(path, "the cases", MEBIBYTE));
    LIST_FOR_EACH(line, lines) {
        const char *start = *line + (**line == '+'), *arrow = strstr(start, "=>");
        if (arrow && **line != '#')
            add_rows_of(wrapper, text_copy(start, (size_t)(arrow - start)), rows);
    }
}

UNIT_TEST(each_row_that_is_not_refused_has_a_case_of_its_meaning) {
    static const struct option_table *const tables[] = {&cl_options, &link_options, &gnu_options, &gnu_link_options};
    struct rows tried = {0};
    add_rows_in("tests/inputs/meaning/cl.txt", "cl", &tried);
    add_rows_in("tests/inputs/meaning/gnu.txt", "cc", &tried);
    struct strings missing = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct option *row = tables[i]->rows; row < tables[i]->rows + tables[i]->count; row++) {
            bool is_tried = false;
            LIST_FOR_EACH(other, tried)
                is_tried |= *other == row;
            if (row->translation && !is_tried)
                strings_add(&missing, row->spelling);
        }
    }
    ck_assert_msg(!missing.count, "no case has: %s", strings_join(missing, " "));
}

/* `vcwrap flags`: the option tables as Markdown. docs/flags.md is its output. */
#include "commands/commands.h"
#include "support/base/buffer.h"
#include "support/base/text.h"
#include "toolchains/write/template.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/warnings.h"

static const char *spelling_of(const struct option_table *table, const struct option *row) {
    static const char *const values[] = {[SHAPE_FLAG] = "",     [SHAPE_JOINED] = "*", [SHAPE_EITHER] = "[ ]*",
                                         [SHAPE_EQUALS] = "=*", [SHAPE_NEXT] = " *",  [SHAPE_COLON] = "[:*]"};
    return text_format("`%s%s%s`", table->dialect < DIALECT_GNU ? "/" : "", row->spelling, values[row->shape]);
}

static const char *result_of(const struct option_table *table, const struct option *row) {
    if (table->dialect == DIALECT_NVCC)
        return "to nvcc";
    if (row->role == ROLE_CUDA)
        return "for nvcc";
    if (!row->translation)
        return "refused";
    if (text_equal(row->translation, OPTION_TO_LLD))
        return "to lld as it is";
    if (text_equal(row->translation, "$"))
        return row->role == ROLE_LINKER ? "translated" : "passed";
    return *row->translation ? text_format("`%s`", text_replace(row->translation, "%", "*")) : "dropped";
}

/* Neighbours that are treated alike share a line. */
static void add_table(struct buffer *text, const struct option_table *table) {
    buffer_format(text, "\n## %s\n\n| Option | Result | Note |\n|---|---|---|\n", table->title);
    struct strings spellings = {0};
    for (const struct option *row = table->rows, *end = row + table->count; row < end; row++) {
        strings_add(&spellings, spelling_of(table, row));
        if (row + 1 < end && text_equal(result_of(table, row), result_of(table, row + 1)) &&
            text_equal(row->note, row[1].note))
            continue;
        buffer_format(text, "| %s | %s | %s |\n", strings_join(spellings, " "), result_of(table, row),
                      row->note ? row->note : "");
        spellings.count = 0;
    }
}

static void add_warnings(struct buffer *text) {
    buffer_add_text(text, "\n## Warnings\n\n| cl | gcc and clang | clang gets it from |\n|---|---|---|\n");
    for (const struct warning *warning = warnings; warning->name; warning++)
        buffer_format(text, "| %s | `-W%s` | `/W%s` |\n", warning->numbers, warning->name,
                      warning->level == WARNING_ON_REQUEST ? "all" : text_format("%u", warning->level));
}

static int flags(const struct cli_call *call) {
    (void)call;
    static const struct option_table *const tables[] = {
        &cl_options, &link_options, &ml_options, &gnu_options, &gnu_link_options, &crosstool_options, &nvcc_options};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        add_table(&text, tables[i]);
    add_warnings(&text);
    print("%s%s", template_fill("flags.md", (struct strings){0}), buffer_text(&text));
    return 0;
}

const struct cli_command flags_command = {
    .name = "flags",
    .usage = "",
    .summary = "Print the reference of every compiler option that the wrappers know",
    .run = flags,
};

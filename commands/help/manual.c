/* `vcwrap manual`: the manual page, from the tables of commands and settings. */
#include "commands/commands.h"
#include "support/base/buffer.h"
#include "support/base/text.h"
#include "toolchains/write/template.h"
#include "wrappers/record/settings.h"
#include "wrappers/record/version.h"

/* The zero-width start keeps a leading dot or quote from being read as a request. */
static const char *roff(const char *line) {
    return text_concat("\\&", text_replace(text_replace(line, "\\", "\\e"), "-", "\\-"));
}

static void add_item(struct buffer *page, const char *name, const char *value, const char *help) {
    buffer_format(page, ".TP\n\\fB%s\\fR%s\n%s\n", roff(name), value ? text_format(" \\fI%s\\fR", roff(value)) : "",
                  roff(help));
}

static void add_command(struct buffer *page, const struct cli_command *command) {
    buffer_format(page, ".SS %s\n\\fBvcwrap %s\\fR %s\n.PP\n%s.\n", roff(command->name), roff(command->name),
                  roff(command->usage), roff(command->summary));
    struct strings lines = text_split(command->details, "\n");
    LIST_FOR_EACH(line, lines)
        buffer_format(page, ".br\n%s\n", roff(*line));
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
        add_item(page, flag->name, flag->value, flag->help);
}

static void print_markdown(void) {
    print(
        "# Commands\n\n`vcwrap manual --markdown` prints this page, and `vcwrap COMMAND --help` one section of it.\n");
    for (const struct cli_command *const *each = commands; *each; each++) {
        const struct cli_command *command = *each;
        print("\n## %s\n\n    vcwrap %s%s%s\n\n%s.\n", command->name, command->name, *command->usage ? " " : "",
              command->usage, command->summary);
        if (command->details)
            print("%s\n", command->details);
        if (command->flags)
            print("\n| Option | Meaning |\n|---|---|\n");
        for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
            print("| `%s%s` | %s |\n", flag->name, flag->value ? text_concat(" ", flag->value) : "",
                  text_replace(flag->help, "|", "\\|"));
    }
}

static int manual(const struct cli_call *call) {
    if (cli_has(call, "--markdown")) {
        print_markdown();
        return 0;
    }
    struct buffer described = {0}, settings = {0};
    for (const struct cli_command *const *command = commands; *command; command++)
        add_command(&described, *command);
    for (const struct key *setting = settings_keys; setting->section; setting++)
        add_item(&settings, text_format("[%s] %s", setting->section, setting->name),
                 setting->choices ? text_replace(setting->choices, " ", "|") : NULL, setting->help);
    print("%s", template_fill("help/manual.tpl", STRINGS("version", VCWRAP_VERSION, "commands", buffer_text(&described),
                                                         "settings", buffer_text(&settings))));
    return 0;
}

const struct cli_command manual_command = {
    .name = "manual",
    .usage = "[--markdown]",
    .summary = "Print the manual page, for `man -l -`",
    .flags = (const struct cli_flag[]){{"--markdown", NULL, "Print only the commands, as Markdown"}, {0}},
    .run = manual,
};

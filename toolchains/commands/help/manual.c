/* `vcwrap manual`: the manual page, from the tables of commands and settings. */
#include "toolchains/commands/commands.h"
#include "toolchains/write/template.h"
#include "wrappers/base/buffer.h"
#include "wrappers/base/text.h"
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
    struct strings lines = text_split(command->details ? command->details : "", "\n");
    LIST_FOR_EACH(line, lines)
        buffer_format(page, ".br\n%s\n", roff(*line));
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
        add_item(page, flag->name, flag->value, flag->help);
}

static int manual(const struct cli_call *call) {
    (void)call;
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
    .usage = "",
    .summary = "Print the manual page, for `man -l -`",
    .run = manual,
};

/* `vcwrap completion`. Each shell's script asks the program for the candidates, so none of them goes out of date. */
#include "commands/commands.h"
#include "support/base/text.h"
#include "toolchains/write/template.h"
#include "wrappers/record/settings.h"

#define SHELLS "bash fish powershell zsh"

static void offer(const char *start, const char *word, const char *help) {
    if (text_after(word, start))
        print("%s\t%s\n", word, help);
}

static void offer_each(const char *start, const char *words, const char *help) {
    struct strings all = text_split(words, " ");
    LIST_FOR_EACH(word, all)
        offer(start, *word, help);
}

/* A flag with the name of a setting has that setting's choices. */
static void offer_values(const char *start, const struct cli_flag *flag) {
    for (const struct key *setting = settings_keys; setting->section; setting++)
        if (setting->choices && text_equal(text_after(flag->name, "--"), setting->name))
            offer_each(start, setting->choices, setting->help);
}

static void offer_arguments(const char *start, const struct cli_command *command, const char *previous) {
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->value && text_equal(flag->name, previous)) {
            offer_values(start, flag);
            return;
        }
    if (command == &completion_command)
        offer_each(start, SHELLS, "A shell");
    if (*start != '-')
        return;
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
        offer(start, flag->name, flag->help);
    offer(start, "--help", "Describe this command");
}

/* Where this prints nothing, the shells offer file names. */
static void offer_candidates(const char *start, struct strings before) {
    if (before.count && text_equal(before.items[before.count - 1], "=")) /* bash splits --flag=value */
        before.count--;
    if (strings_contain(before, "--"))
        return;
    for (const struct cli_command *const *command = commands; *command; command++) {
        if (!before.count)
            offer(start, (*command)->name, (*command)->summary);
        else if (text_equal(before.items[0], (*command)->name))
            offer_arguments(start, *command, before.items[before.count - 1]);
    }
    if (!before.count && *start == '-') {
        offer(start, "--help", "List the commands");
        offer(start, "--version", "Print the version");
    }
}

static int completion(const struct cli_call *call) {
    const char *first = call->operands.items[0];
    struct strings words = strings_tail(call->operands, 1);
    /* The word to complete comes last, behind a colon, since PowerShell leaves out an empty argument. */
    const char *start = words.count ? text_after(words.items[--words.count], ":") : NULL;
    if (start && text_equal(first, "--candidates"))
        offer_candidates(start, words);
    else if (call->operands.count == 1 && text_among(first, SHELLS))
        print("%s", template_fill(text_concat("help/", first), (struct strings){0}));
    else
        fail_usage("there is no completion for \"%s\"; name one of: %s", strings_join(call->operands, " "),
                   text_replace(SHELLS, " ", ", "));
    return 0;
}

const struct cli_command completion_command = {
    .name = "completion",
    .usage = "bash | fish | powershell | zsh",
    .summary = "Print a shell's completion script",
    .details = "Its first comment says how to load it.",
    .least_operands = 1,
    .raw = true,
    .run = completion,
};

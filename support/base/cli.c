#include "support/base/cli.h"

#include "support/base/text.h"

#include <string.h>

static void print_help(const struct cli_command *command) {
    print("Usage: vcwrap %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    if (command->details)
        print("\n%s\n", command->details);
    if (command->flags)
        print("\n");
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++)
        print("  %-24s %s\n", text_format("%s %s", flag->name, flag->value ? flag->value : ""), flag->help);
}

static const struct cli_flag *find_flag(const struct cli_command *command, const char *name) {
    struct strings names = STRINGS("--help");
    for (const struct cli_flag *flag = command->flags; flag && flag->name; flag++) {
        if (text_equal(flag->name, name))
            return flag;
        strings_add(&names, flag->name);
    }
    fail_usage("%s has no option %s; the nearest is %s", command->name, name, text_nearest(name, names));
}

/* Returns the index of the last argument used. */
static size_t parse_flag(const struct cli_command *command, struct strings arguments, size_t at,
                         struct cli_call *call) {
    const char *argument = arguments.items[at], *equals = strchr(argument, '='), *value = equals ? equals + 1 : "";
    const struct cli_flag *flag = find_flag(command, text_copy(argument, strcspn(argument, "=")));
    if (equals && !flag->value)
        fail_usage("%s takes no value", flag->name);
    if (flag->value && !equals && at + 1 < arguments.count && !text_after(arguments.items[at + 1], "--"))
        value = arguments.items[++at];
    if (flag->value && !*value)
        fail_usage("%s needs a value: %s %s", flag->name, flag->name, flag->value);
    strings_add(&call->flags, flag->name);
    strings_add(&call->values, value);
    return at;
}

int cli_run(const struct cli_command *command, struct strings arguments) {
    struct cli_call call = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        bool literal = command->raw && i > 0;
        if (!literal && text_among(argument, "--help -h")) {
            print_help(command);
            return 0;
        }
        if (command->raw || argument[0] != '-' || !argument[1]) {
            strings_add(&call.operands, argument);
        } else if (text_equal(argument, "--")) {
            strings_extend(command->takes_rest ? &call.rest : &call.operands, strings_tail(arguments, i + 1));
            break;
        } else {
            i = parse_flag(command, arguments, i, &call);
        }
    }
    if (call.operands.count < command->least_operands ||
        (!command->raw && call.operands.count > command->most_operands))
        fail_usage("too %s arguments; usage: vcwrap %s %s",
                   call.operands.count < command->least_operands ? "few" : "many", command->name, command->usage);
    return command->run(&call);
}

bool cli_has(const struct cli_call *call, const char *flag) {
    return strings_contain(call->flags, flag);
}

struct strings cli_values(const struct cli_call *call, const char *flag) {
    struct strings values = {0};
    for (size_t i = 0; i < call->flags.count; i++)
        if (text_equal(call->flags.items[i], flag))
            strings_add(&values, call->values.items[i]);
    return values;
}

const char *cli_value(const struct cli_call *call, const char *flag) {
    struct strings values = cli_values(call, flag);
    return values.count ? values.items[values.count - 1] : NULL;
}

size_t cli_choice(const char *flag, const char *value, struct strings choices) {
    for (size_t i = 0; i < choices.count; i++)
        if (text_equal_any_case(value, choices.items[i]))
            return i;
    fail_usage("%s cannot be \"%s\"; use one of: %s", flag, value, strings_join(choices, ", "));
}

/* Commands and their flags. Parsing, --help, the manual page and shell completion all read these tables. */
#pragma once
#include "support/base/strings.h"

struct cli_flag {
    const char *name;  /* "--vs" */
    const char *value; /* "PATH", or NULL for a switch */
    const char *help;
};

struct cli_call {
    struct strings operands;
    struct strings rest; /* what follows "--" */
    struct strings flags, values;
};

struct cli_command {
    const char *name;
    const char *usage; /* what follows the name: "DIR [--json] -- TOOL ARGS..." */
    const char *summary;
    const char *details;          /* more lines for --help, or NULL */
    const struct cli_flag *flags; /* ends with a zeroed row; may be NULL */
    size_t least_operands, most_operands;
    bool takes_rest; /* otherwise what follows "--" counts as operands */
    bool raw;        /* every argument is an operand: the command has a grammar of its own */
    int (*run)(const struct cli_call *call);
};

/* Parses the arguments after the command's name and runs it, or prints its help. Returns the exit status. */
int cli_run(const struct cli_command *command, struct strings arguments);

bool cli_has(const struct cli_call *call, const char *flag);
/* The last value given, or NULL. */
const char *cli_value(const struct cli_call *call, const char *flag);
struct strings cli_values(const struct cli_call *call, const char *flag);
/* The index of a flag's value among `choices`, in any letter case. Any other value is bad usage. */
size_t cli_choice(const char *flag, const char *value, struct strings choices);

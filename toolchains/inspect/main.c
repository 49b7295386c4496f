#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/inspect/inspect.h"

static const struct cli_command subcommands[] = {
    {
        .name = "parse",
        .usage = "REQUEST",
        .summary = "Parse a source with libclang, and print its diagnostics",
        .details = "REQUEST is a file with one of clang's arguments a line, the source among them.",
        .flags = (const struct cli_flag[]){{"--replace", "FILE", "Read this header from the next --with"},
                                           {"--with", "FILE", "The contents for a --replace"},
                                           {0}},
        .least_operands = 1,
        .most_operands = 1,
        .run = inspect_parse,
    },
    {.name = "gpus", .usage = "", .summary = "Print the GPUs that NVIDIA's driver sees", .run = inspect_gpus},
};

int main(int argc, char **argv) {
    struct strings arguments = os_start(argc, argv);
    for (size_t i = 0; arguments.count > 1 && i < COUNT_OF(subcommands); i++)
        if (text_equal(arguments.items[1], subcommands[i].name))
            os_exit(cli_run(&subcommands[i], strings_tail(arguments, 2)));
    fail_usage("vcwrap-inspect is a helper that vcwrap runs, as `parse REQUEST` or `gpus`; run vcwrap itself");
}

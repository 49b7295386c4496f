/* `vcwrap launch`: what a wrapper does with a step that runs under Wine, as a command that `explain` can show. */
#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/run/launcher.h"

static size_t choice(const struct cli_call *call, const char *flag, const char *const *names, size_t count) {
    const char *value = cli_value(call, flag);
    return value ? cli_choice(flag, value, strings_from(names, count)) : 0;
}

static int launch(const struct cli_call *call) {
    if (!call->rest.count)
        fail_usage("no tool given; usage: vcwrap launch %s", launch_command.usage);
    size_t view = choice(call, "--view", launcher_view_names, COUNT_OF(launcher_view_names));
    size_t start = choice(call, "--start", launcher_start_names, COUNT_OF(launcher_start_names));
    struct toolchain toolchain = toolchain_open(call->operands.items[0]);
    struct os_command command = {.argv = strings_from(call->rest.items, call->rest.count)};
    const char *tool = command.argv.items[0] = path_absolute(command.argv.items[0]);
    if (!file_exists(tool))
        fail("there is no program %s; give the tool's path", path_native(tool));
    struct launcher *launcher = launcher_for_program(&toolchain, tool, (enum launcher_view)view);
    launcher->start = (enum launcher_start)start;
    struct strings drives = cli_values(call, "--drive");
    LIST_FOR_EACH(drive, drives)
        if (!launcher_add_drive(launcher, *drive) && launcher->wine)
            fail_usage("no drive letter is left for %s; give fewer", *drive);
    const char *temporary = cli_value(call, "--temp");
    if (temporary)
        command.environment = STRINGS(text_concat("TMP=", temporary), text_concat("TEMP=", temporary));
    struct os_result result = launcher_run(launcher, command);
    if (!result.started)
        fail("cannot run %s: %s", path_native(tool), os_error());
    os_exit_like(result);
}

const struct cli_command launch_command = {
    .name = "launch",
    .usage = "DIR [OPTIONS] -- TOOL ARGS...",
    .summary = "Start a Windows tool under Wine, as the wrappers do",
    .details = "`vcwrap explain` shows calls of this command. The arguments reach the tool unchanged.\nFor a program "
               "that you built, use `vcwrap run`.",
    .flags =
        (const struct cli_flag[]){
            {"--view", "NAME", "How the tool sees the working directory: short (the default), fixed or real"},
            {"--start", "NAME", "How much of Wine starts: bare (the default), light or full"},
            {"--drive", "PATH", "Give this directory the next drive letter, from E: on"},
            {"--temp", "PATH", "The tool's TMP and TEMP"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .takes_rest = true,
    .run = launch,
};

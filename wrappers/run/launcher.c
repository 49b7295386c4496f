#include "wrappers/run/launcher.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/launch.h"
#include "wrappers/wine/wine.h"

#include <string.h>

const char *const launcher_view_names[VIEW_REAL + 1] = {"short", "fixed", "real"};
const char *const launcher_start_names[START_FULL + 1] = {"bare", "light", "full"};

bool launcher_backend_needs_wine(const struct backend *backend) {
    return !OS_IS_WINDOWS && backend->launch == LAUNCH_WINDOWS;
}

bool launcher_program_needs_wine(const char *program) {
    struct bytes start = OS_IS_WINDOWS || !file_exists(program) ? (struct bytes){0} : os_read_file(program, 2);
    return start.size == 2 && memcmp(start.data, "MZ", 2) == 0;
}

struct launcher *launcher_new(const struct toolchain *toolchain, bool wine, enum launcher_view view,
                              const char *directory) {
    const char *real = directory ? os_real_path(directory) : os_working_directory();
    struct launcher *launcher = arena_allocate(sizeof *launcher);
    *launcher = (struct launcher){
        .toolchain = toolchain, .wine = wine, .view = view, .host_directory = real ? real : path_absolute(directory)};
    launcher->directory = path_native(launcher->host_directory);
    if (wine)
        wine_drives_name_directory(launcher);
    return launcher;
}

struct launcher *launcher_for_tools(const struct toolchain *toolchain, enum launcher_view view) {
    return launcher_new(toolchain, launcher_backend_needs_wine(toolchain->settings.backend), view, NULL);
}

struct launcher *launcher_for_program(const struct toolchain *toolchain, const char *program, enum launcher_view view) {
    return launcher_new(toolchain, launcher_program_needs_wine(program), view, NULL);
}

const char *launcher_to_tool(const struct launcher *launcher, const char *path) {
    return launcher->wine && path[0] == '/' ? wine_drives_to_tool(launcher, path) : path;
}

const char *launcher_to_tool_list(const struct launcher *launcher, struct strings paths) {
    struct strings converted = {0};
    LIST_FOR_EACH(path, paths)
        strings_add(&converted, path_with_backslashes(launcher_to_tool(launcher, *path)));
    return strings_join(converted, ";");
}

const char *launcher_to_host(const struct launcher *launcher, const char *path) {
    path = wine_to_host(path);
    return launcher_has_drive(launcher, path) ? wine_drives_to_host(launcher, path) : path;
}

bool launcher_has_drive(const struct launcher *launcher, const char *text) {
    return launcher->wine && text[0] && text[1] == ':' && (text[2] == '/' || text[2] == '\\') &&
           wine_drives_have(launcher, text[0]);
}

bool launcher_add_drive(struct launcher *launcher, const char *directory) {
    if (!launcher->wine || launcher->drives.count == WINE_MOST_ADDED_DRIVES)
        return false;
    strings_add_new(&launcher->drives, path_normalize(path_join(launcher->host_directory, directory)));
    return true;
}

/* On Linux, PATH has to stay the host's. */
static struct strings with_wine_path(struct strings environment) {
    struct strings changed = {0};
    LIST_FOR_EACH(change, environment)
        strings_add(&changed, text_after(*change, "PATH=") ? text_concat("WINE", *change) : *change);
    return changed;
}

struct os_command launcher_command(const struct launcher *launcher, struct os_command command) {
    if (!launcher->wine)
        return command;
    wine_require(launcher->toolchain, command.argv.items[0]);
    const char *directory = launcher->toolchain->directory, *temporary = wine_launch_temporary(command.environment);
    struct strings words = STRINGS(path_join(directory, "bin/vcwrap"), "launch", directory);
    if (launcher->view != VIEW_SHORT)
        STRINGS_ADD(&words, "--view", launcher_view_names[launcher->view]);
    if (launcher->start != START_BARE)
        STRINGS_ADD(&words, "--start", launcher_start_names[launcher->start]);
    strings_add_each(&words, "--drive", launcher->drives);
    if (temporary)
        STRINGS_ADD(&words, "--temp", temporary);
    strings_add(&words, "--");
    strings_extend(&words, command.argv);
    command.argv = words;
    command.environment = with_wine_path(command.environment);
    return command;
}

static struct os_command placed(const struct launcher *launcher, struct os_command command) {
    command.directory = launcher->host_directory;
    if (launcher->wine)
        command.environment = with_wine_path(command.environment);
    return command;
}

struct os_result launcher_run(const struct launcher *launcher, struct os_command command) {
    command = placed(launcher, command);
    if (!launcher->wine)
        return os_run(&command);
    struct wine_launch *launch = wine_launch_begin(launcher, &command);
    return wine_launch_end(launch, os_run(&command));
}

struct capture launcher_capture(const struct launcher *launcher, struct os_command command) {
    command = placed(launcher, command);
    if (!launcher->wine)
        return capture_command(command);
    struct wine_launch *launch = wine_launch_begin(launcher, &command);
    struct capture capture = capture_command(command);
    capture.result = wine_launch_end(launch, capture.result);
    capture.succeeded = capture.result.status == 0;
    return capture;
}

#include "wrappers/wine/launch.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/base.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/ntlm.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/reports.h"
#include "wrappers/wine/wine.h"

#include <string.h>

struct wine_launch {
    const struct launcher *launcher;
    const char *wine, *program;
    struct wine_session session;
    struct wine_reports *reports;
    struct os_command asked;
    bool interrupted;
};

const char *wine_launch_temporary(struct strings environment) {
    const char *temporary = NULL, *value;
    LIST_FOR_EACH(change, environment)
        if ((value = text_after(*change, "TMP=")) || (value = text_after(*change, "TEMP=")))
            temporary = value;
    return temporary;
}

static bool is_full_start_forced(void) {
    const char *asked = os_variable("VCWRAP_WINE_START");
    if (asked && !text_among(asked, "full auto"))
        fail("VCWRAP_WINE_START is \"%s\"; set it to full or auto", asked);
    return text_equal(asked, "full");
}

/* These errors are the only word of a missing DLL, and of a thread that overflowed its stack. */
static const char *debug_channels(void) {
    const char *asked = os_variable("WINEDEBUG");
    return text_concat(asked ? asked : "-all", ",err+module,err+virtual");
}

/* Returns the start that this Wine can give. */
static enum launcher_start make_prefix(struct wine_launch *launch, const char *temporary) {
    const struct launcher *launcher = launch->launcher;
    bool may_be_quick = launcher->start != START_FULL && !is_full_start_forced();
    const char *builtins = may_be_quick ? wine_base_builtins(launcher->toolchain, launch->wine) : NULL;
    enum launcher_start start = builtins ? launcher->start : START_FULL;
    const char *base = start == START_BARE ? NULL : wine_base_prefix(launcher->toolchain, launch->wine);
    launch->session = wine_session_new(directory_temporary());
    if (base)
        wine_prefix_clone(&launch->session, base, temporary,
                          launcher->debug_runtime ? wine_reports_registry(debug_channels()) : "", start == START_LIGHT);
    else
        wine_prefix_make_bare(&launch->session, builtins, temporary);
    return start;
}

static const char *overrides_for(const struct wine_launch *launch) {
    const struct launcher *launcher = launch->launcher;
    const char *asked = os_variable("WINEDLLOVERRIDES"), *runtime = "";
    if (launcher->is_program)
        runtime = wine_prefix_install(&launch->session, launcher->libraries,
                                      launcher->libraries.count &&
                                          text_equal(launcher->toolchain->settings.target->name, "x86"));
    return text_format("WINEDLLOVERRIDES=%s;%s;%s", WINE_QUIET_OVERRIDES, runtime, asked ? asked : "");
}

static void relay_output(void *context, enum os_stream stream, struct bytes piece) {
    struct wine_launch *launch = context;
    if (stream == OS_STDERR && strstr(text_copy(piece.data, piece.size), WINE_INTERRUPT_LINE))
        launch->interrupted = true;
    launch->asked.on_output(launch->asked.context, stream, piece);
}

struct wine_launch *wine_launch_begin(const struct launcher *launcher, struct os_command *command) {
    struct wine_launch *launch = arena_allocate(sizeof *launch);
    const char *program = command->argv.items[0], *temporary = wine_launch_temporary(command->environment);
    *launch = (struct wine_launch){.launcher = launcher,
                                   .wine = wine_require(launcher->toolchain, program),
                                   .program = program,
                                   .asked = *command};
    struct wine_session *session = &launch->session;
    enum launcher_start start =
        make_prefix(launch, temporary ? path_with_backslashes(launcher_to_tool(launcher, temporary)) : NULL);

    if (command->on_output) {
        command->on_output = relay_output;
        command->context = launch;
    }
    struct strings environment = STRINGS(overrides_for(launch));
    strings_extend(&environment, command->environment);
    strings_extend(&environment, wine_session_variables(session));
    strings_add(&environment, text_concat("PWD=", wine_drives_make(launcher, session->devices)));
    if (start == START_BARE)
        strings_add(&environment, WINE_BARE_VARIABLE);
    if (!launcher->is_program)
        STRINGS_ADD(&environment, "DISPLAY", "WAYLAND_DISPLAY", wine_ntlm_offer(session->directory));
    struct strings argv = STRINGS(launch->wine, launcher_to_tool(launcher, program));
    strings_extend(&argv, strings_tail(command->argv, 1));
    command->argv = argv;
    command->notices_quit = !launcher->is_program;

    wine_session_start(session, launch->wine);
    launch->reports = launcher->is_program ? wine_reports_watch(session, launcher->debug_runtime) : NULL;
    bool is_watched = command->on_output || wine_reports_sees_log(launch->reports);
    command->environment =
        STRINGS(text_format("WINEDEBUG=%s%s%s", debug_channels(), launcher->debug_runtime ? WINE_REPORT_CHANNELS : "",
                            is_watched ? WINE_INTERRUPT_CHANNEL : ""));
    strings_extend(&command->environment, environment);
    return launch;
}

struct os_result wine_launch_end(struct wine_launch *launch, struct os_result result) {
    struct wine_session *session = &launch->session;
    const char *cause = result.started ? NULL : os_error();
    bool is_trusted = result.status != 0 || wine_session_is_alive(session);
    wine_session_stop(session, false);
    const char *failure = launch->reports ? wine_reports_finish(launch->reports, result.status) : NULL;
    wine_drives_collect(launch->launcher, session->devices);
    os_remove(session->directory);
    os_keep_at_exit(session->directory);
    if (cause)
        fail("cannot run %s: %s", launch->wine, cause);
    if (failure)
        fail("%s failed: %s", launch->program, failure);
    if (launch->interrupted && result.status == 0)
        fail("%s was interrupted; run it again", launch->program);
    if (!is_trusted)
        fail("Wine's server ended while %s ran, so its result is unknown; run it again", launch->program);
    return result;
}

#include "wrappers/wine/launch.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/base.h"
#include "wrappers/wine/drive_c.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/ntlm.h"
#include "wrappers/wine/parent.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/protocol.h"
#include "wrappers/wine/stacks.h"
#include "wrappers/wine/trials.h"
#include "wrappers/wine/wine.h"

#include <signal.h>
#include <string.h>

enum { MOST_NAMED_FILES = 5 };

struct wine_launch {
    const struct launcher *launcher;
    const char *wine, *program;
    struct wine_session session;
    struct os_watch *watch;
    struct os_command command;
    bool has_parent;
    bool is_apart;            /* from this process's group, so that it outlives a signal to that */
    const char *users_prefix; /* if the base is that */
    struct strings files;     /* of drive C at the start, if it is */
};

const char *wine_launch_temporary(struct strings environment) {
    const char *temporary = NULL, *value;
    LIST_FOR_EACH(change, environment)
        if ((value = text_after(*change, "TMP=")) || (value = text_after(*change, "TEMP=")))
            temporary = value;
    return temporary;
}

static enum launcher_start start_for(const struct launcher *launcher, const struct wine_abilities *able) {
    const char *asked = os_variable("VCWRAP_WINE_START");
    if (asked && !text_among(asked, "full auto"))
        fail("VCWRAP_WINE_START is \"%s\"; set it to full or auto", asked);
    bool is_forced = text_equal(asked, "full") && !launcher->abilities;
    return is_forced || !able->builtins || (launcher->start == START_BARE && !able->ntlm) ? START_FULL
                                                                                          : launcher->start;
}

static void make_prefix(struct wine_launch *launch, enum launcher_start start, const char *builtins,
                        const char *temporary) {
    const char *base = start == START_BARE ? NULL : wine_base_prefix(launch->launcher->toolchain, launch->wine);
    launch->session = wine_session_new(directory_temporary());
    launch->users_prefix = base ? wine_base_users_prefix() : NULL;
    if (base)
        wine_prefix_clone(&launch->session, base, temporary, start == START_LIGHT, launch->launcher->is_program);
    else
        wine_prefix_make_bare(&launch->session, builtins, temporary);
}

/* A compiler folds calls of the C library, such as cos(), with the library that it runs on. */
static struct strings libraries_of(const struct launcher *launcher) {
    const struct toolchain *toolchain = launcher->toolchain;
    const char *library = toolchain ? ini_get(&toolchain->local.tools, "tools", WINE_C_LIBRARY_KEY) : NULL;
    return library && !launcher->is_program && !launcher->abilities ? STRINGS(library) : launcher->libraries;
}

/* Returns WINEDLLOVERRIDES, in which the last word on a name wins. */
static const char *install_libraries(const struct wine_launch *launch) {
    const struct launcher *launcher = launch->launcher;
    struct strings libraries = libraries_of(launcher);
    const char *asked = launcher->abilities ? NULL : os_variable("WINEDLLOVERRIDES"), *runtime = "";
    bool is_32_bit =
        launcher->is_program && libraries.count && text_equal(launcher->toolchain->settings.target->name, "x86");
    if (launcher->is_program || libraries.count)
        runtime = wine_prefix_install(&launch->session, libraries, is_32_bit, launcher->is_program);
    bool is_debugger = text_equal_any_case(path_name(launch->program), WINE_DEBUGGER);
    return text_format("%s;%s;%s;%s", WINE_QUIET_OVERRIDES, is_debugger ? WINE_DEBUGGER "=b" : "", runtime,
                       asked ? asked : "");
}

static bool prepare_client(const void *context) {
    const struct wine_launch *launch = context;
    os_server_enter(&launch->session.server, launch->is_apart);
    if (!launch->has_parent)
        os_server_forbid_interrupt_handlers();
    return os_watch_enter(launch->watch, false);
}

static struct strings first_words(const struct wine_launch *launch) {
    if (!launch->has_parent)
        return STRINGS(launch->wine);
    struct strings words = wine_parent_words(launch->wine, "run");
    strings_add(&words, text_format("-%s%s%s", launch->launcher->debug_runtime ? TRAIT_DEBUG_RUNTIME : "",
                                    launch->launcher->is_program && wine_prefix_has_display() ? TRAIT_DISPLAY : "",
                                    launch->is_apart ? TRAIT_APART : ""));
    return words;
}

struct wine_launch *wine_launch_begin(const struct launcher *launcher, struct os_command *command) {
    struct wine_launch *launch = arena_allocate(sizeof *launch);
    const char *program = command->argv.items[0], *temporary = wine_launch_temporary(command->environment);
    *launch = (struct wine_launch){
        .launcher = launcher, .wine = wine_require(launcher->toolchain, program), .program = program};
    if (launcher->is_program && !wine_parent_program.size)
        fail("this vcwrap was built without MinGW-w64, so it cannot tell how %s ends; install that, and build vcwrap "
             "again",
             program);
    struct wine_abilities able =
        launcher->abilities ? *launcher->abilities : wine_trials(launcher->toolchain, launch->wine);
    launch->has_parent = launcher->is_program || !able.signal;
    launch->is_apart = launch->has_parent && !os_server_has_terminal();
    enum launcher_start start = start_for(launcher, &able);
    make_prefix(launch, start, able.builtins,
                temporary ? path_with_backslashes(launcher_to_tool(launcher, temporary)) : NULL);
    struct wine_session *session = &launch->session;
    if (launch->has_parent)
        wine_parent_install(session->drive, program);

    const char *channels = os_variable("WINEDEBUG");
    struct strings environment = STRINGS(text_concat("WINEDEBUG=", channels ? channels : "-all"),
                                         text_concat("WINEDLLOVERRIDES=", install_libraries(launch)));
    strings_extend(&environment, command->environment);
    strings_extend(&environment, wine_session_variables(session));
    strings_add(&environment, text_concat("PWD=", wine_drives_make(launcher, session->devices)));
    if (start == START_BARE)
        strings_add(&environment, WINE_BARE_VARIABLE);
    if (!launcher->is_program) {
        STRINGS_ADD(&environment, "DISPLAY", "WAYLAND_DISPLAY", wine_ntlm_offer(session->directory));
        strings_extend(&environment, wine_prefix_hide_fonts(session));
    }
    struct strings argv = first_words(launch);
    strings_add(&argv, launcher_to_tool(launcher, program));
    strings_extend(&argv, strings_tail(command->argv, 1));
    command->argv = argv;
    command->environment = environment;
    command->notices_quit = !launch->has_parent;
    command->prepare = prepare_client;
    command->prepare_context = launch;
    launch->command = *command;

    launch->watch = wine_drive_c_protect(session->drive, able.watch);
    if (launch->users_prefix)
        launch->files = wine_drive_c_files(session->drive);
    wine_session_start(session, launch->wine, launch->watch);
    if (launch->has_parent)
        os_server_defer_termination(path_join(session->drive, PARENT_FOLDER "/" STOP_FILE));
    return launch;
}

static void explain_failure(struct wine_launch *launch, const struct wine_report *report) {
    const char *text = strings_join(report->text, "\n");
    char *advice = strstr(text, "\nFor information on how");
    if (advice || (advice = strstr(text, "\n(Press Retry")))
        *advice = '\0';
    text = text_concat(text_trim(text), "\n");
    if (report->text.count)
        os_write(OS_STDERR, text, strlen(text));
    if (!report->stacks.count || !wine_session_is_alive(&launch->session))
        return;
    struct os_command symbols = {.argv = wine_parent_words(launch->wine, "symbols"),
                                 .environment = launch->command.environment,
                                 .directory = launch->command.directory};
    wine_stacks_print(report->stacks, launch->launcher, launch->session.drive, symbols);
}

static void name_lost_files(const struct wine_launch *launch) {
    struct string_set before = {0};
    LIST_FOR_EACH(file, launch->files)
        string_set_add(&before, *file);
    struct strings files = wine_drive_c_files(launch->session.drive), named = {0};
    LIST_FOR_EACH(file, files)
        if (!string_set_has(&before, *file))
            strings_add(&named, text_concat("C:\\", path_with_backslashes(text_copy(*file, strcspn(*file, "\t")))));
    if (named.count)
        warn("drive C is a copy of %s for this run only, so what was saved there is discarded: %s; to keep files, "
             "write them to drive Z, or run the program with wine itself",
             launch->users_prefix, strings_some(named, MOST_NAMED_FILES, ", "));
}

struct os_result wine_launch_end(struct wine_launch *launch, struct os_result result) {
    struct wine_session *session = &launch->session;
    const char *cause = result.started ? NULL : os_error();
    struct wine_report report = launch->has_parent ? wine_parent_read_report(session->drive) : (struct wine_report){0};
    bool may_be_killed = report.was_killed || (report.had_no_agent && !report.status);
    int signal = !report.has_status ? result.signal : may_be_killed ? os_server_daemons_signal() : 0;
    /* Wine's processes exit with 0 when their server dies. */
    bool is_trusted = report.has_status || wine_session_is_alive(session);
    /* To a tool, a helper that a signal has killed has succeeded. Wine itself may send one that is slow SIGKILL. */
    if (!launch->has_parent && !result.status && os_server_daemons_signal() == SIGINT)
        result = (struct os_result){true, 128 + SIGINT, SIGINT};
    explain_failure(launch, &report);
    int termination = os_server_defer_termination(NULL);
    os_watch_close(launch->watch);
    wine_session_stop(session, false);
    if (launch->users_prefix)
        name_lost_files(launch);
    wine_drives_collect(launch->launcher, session->devices);
    wine_session_remove(session);
    if (termination)
        os_exit_like((struct os_result){.signal = termination});
    if (cause)
        fail("cannot run %s: %s", launch->wine, cause);
    if (!is_trusted)
        fail("Wine's server ended while %s ran, so its result is unknown; run it again", launch->program);
    return launch->has_parent ? wine_parent_verdict(&report, launch->program, signal) : result;
}

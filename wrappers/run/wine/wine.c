#include "wrappers/run/wine/wine.h"

#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/os/tap.h"
#include "wrappers/run/wine/prefix.h"
#include "wrappers/run/wine/session.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOWS_COMMAND_LIMIT = 30000 };

static struct {
    struct wine_session session;
    const char *base;
    const char *temporary; /* the TMP that the session was started with */
} current;

const char *wine_find(const struct toolchain *toolchain) {
    static const char *const usual[] = {"/usr/bin/wine", "/usr/local/bin/wine", "/usr/lib/wine/wine64",
                                        "/usr/lib/wine/wine"};
    const char *wine = toolchain ? toolchain->local.wine : NULL;
    if (file_exists(wine) || (wine = file_find_program("wine")) || (wine = file_find_program("wine64")))
        return wine;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (file_exists(usual[i]))
            return usual[i];
    return NULL;
}

static const char *require_wine(const struct toolchain *toolchain, const char *program) {
    const char *wine = wine_find(toolchain);
    if (!wine)
        fail("%s is a Windows program, and there is no wine on PATH or in /usr/bin; install Wine (on Debian: apt "
             "install wine wine64)",
             program);
    return wine;
}

bool wine_is_needed(const char *program) {
    struct bytes start = OS_IS_WINDOWS || !file_exists(program) ? (struct bytes){0} : os_read_file(program, 2);
    return start.size == 2 && memcmp(start.data, "MZ", 2) == 0;
}

static void end_session(void) {
    if (!current.session.directory)
        return;
    wine_session_stop(&current.session, false);
    os_remove(current.session.directory);
    os_keep_at_exit(current.session.directory);
    current.session.directory = NULL;
}

static void ensure_session(const struct toolchain *toolchain, const char *wine, const char *temporary) {
    if (current.session.directory && text_equal(temporary, current.temporary) &&
        os_server_is_running(&current.session.server))
        return;
    end_session();
    if (!current.base) {
        const char *home = !toolchain ? NULL : toolchain->local_directory;
        if (toolchain && !home)
            home = toolchain->directory;
        current.base = wine_prefix_base(wine, home ? path_join(home, WINE_FOLDER) : NULL);
        (void)atexit(end_session);
    }
    current.temporary = temporary;
    current.session = wine_session_new(directory_temporary());
    wine_prefix_clone(current.base, current.session.prefix, temporary);
    wine_session_start(&current.session, wine);
}

/* The changes that can be known before a session exists. */
static struct strings quiet_environment(struct strings wanted) {
    const char *debug = os_variable("WINEDEBUG"), *overrides = os_variable("WINEDLLOVERRIDES");
    /* These errors are the only word of a missing DLL, and of a thread that overflowed its stack. */
    struct strings environment =
        STRINGS(text_format("WINEDEBUG=%s,err+module,err+virtual", debug ? debug : "-all"),
                text_format("WINEDLLOVERRIDES=%s;%s", WINE_QUIET_OVERRIDES, overrides ? overrides : ""));
    strings_add(&environment, "PWD"); /* Wine would take Bazel's /proc/self/cwd, which is another place to its server */
    LIST_FOR_EACH(change, wanted)
        strings_add(&environment, text_after(*change, "PATH=") ? text_concat("WINE", *change) : *change);
    return environment;
}

/* Starts the session that a command with this environment needs, and adds its variables. */
static void join_session(const struct toolchain *toolchain, const char *wine, struct strings *environment) {
    const char *temporary = NULL, *value;
    LIST_FOR_EACH(change, *environment)
        if ((value = text_after(*change, "TMP=")) || (value = text_after(*change, "TEMP=")))
            temporary = wine_to_windows(value);
    ensure_session(toolchain, wine, temporary);
    strings_extend(environment, wine_session_variables(&current.session));
}

/* A status of 0 may have come from the death of the server. */
static bool is_trusted(int status) {
    return status != 0 || wine_session_is_alive(&current.session);
}

static void require_trust(bool trusted, const char *program) {
    if (!trusted)
        fail("Wine's server ended while %s ran, so its result is unknown; run it again", program);
}

static struct strings under(const char *wine, struct strings argv) {
    struct strings words = STRINGS(wine);
    strings_extend(&words, argv);
    return words;
}

struct wrapped_step {
    const struct toolchain *toolchain;
    const char *wine;
    struct step inner;
};

static void before_step(struct plan *plan, struct step *step) {
    struct wrapped_step *wrapped = step->context;
    if (wrapped->inner.before) {
        step->context = wrapped->inner.context;
        wrapped->inner.before(plan, step);
        wrapped->inner.context = step->context;
        step->context = wrapped;
        step->environment = quiet_environment(step->environment);
    }
    join_session(wrapped->toolchain, wrapped->wine, &step->environment);
}

static const char *filter_step(void *context, enum os_stream stream, const char *line) {
    const struct wrapped_step *wrapped = context;
    return wrapped->inner.filter(wrapped->inner.context, stream, line);
}

static int after_step(void *context, int status) {
    const struct wrapped_step *wrapped = context;
    require_trust(is_trusted(status), wrapped->inner.argv.items[0]);
    if (status != 0) /* this process may now end by the child's signal, which skips atexit() */
        end_session();
    return wrapped->inner.after ? wrapped->inner.after(wrapped->inner.context, status) : status;
}

void wine_step(const struct toolchain *toolchain, struct step *step) {
    if (OS_IS_WINDOWS)
        return;
    struct wrapped_step *wrapped = arena_allocate(sizeof *wrapped);
    *wrapped = (struct wrapped_step){toolchain, require_wine(toolchain, step->argv.items[0]), *step};
    step->argv = under(wrapped->wine, step->argv);
    step->fixed++;
    step->limit = step->limit ? step->limit : WINDOWS_COMMAND_LIMIT;
    step->environment = quiet_environment(step->environment);
    strings_extend(&step->environment, STRINGS("DISPLAY", "WAYLAND_DISPLAY"));
    step->context = wrapped;
    step->before = before_step;
    step->filter = step->filter ? filter_step : NULL;
    step->after = after_step;
}

static struct os_command prepare(const struct toolchain *toolchain, struct os_command command) {
    const char *wine = require_wine(toolchain, command.argv.items[0]);
    command.argv = under(wine, command.argv);
    command.environment = quiet_environment(command.environment);
    join_session(toolchain, wine, &command.environment);
    return command;
}

struct os_result wine_run(const struct toolchain *toolchain, struct os_command command) {
    if (OS_IS_WINDOWS)
        return os_run(&command);
    struct os_command prepared = prepare(toolchain, command);
    /* Where Windows would end the process, Wine may end only the thread. */
    struct os_tap *tap = os_tap_start("setup_exception stack overflow");
    struct os_result result = os_run(&prepared);
    const char *cause = result.started ? NULL : os_error();
    bool trusted = is_trusted(result.status);
    end_session();
    if (os_tap_finish(tap) && result.status == 0)
        fail("a thread of %s overflowed its stack, which on Windows is a crash; mend the recursion, or link with a "
             "larger /STACK",
             command.argv.items[0]);
    if (cause)
        fail("cannot run %s: %s", prepared.argv.items[0], cause);
    require_trust(trusted, command.argv.items[0]);
    return result;
}

struct capture wine_capture(const struct toolchain *toolchain, struct os_command command) {
    if (OS_IS_WINDOWS)
        return capture_command(command);
    struct capture capture = capture_command(prepare(toolchain, command));
    require_trust(is_trusted(capture.result.status), command.argv.items[0]);
    return capture;
}

const char *wine_to_windows(const char *path) {
    return path_with_backslashes(!OS_IS_WINDOWS && path[0] == '/' ? text_concat("Z:", path) : path);
}

const char *wine_to_windows_list(struct strings paths) {
    struct strings converted = {0};
    LIST_FOR_EACH(path, paths)
        strings_add(&converted, wine_to_windows(*path));
    return strings_join(converted, ";");
}

const char *wine_to_host(const char *path) {
    const char *rest;
    path = text_replace(path, "\\", "/");
    if ((rest = text_after(path, "//?/")) || (rest = text_after(path, "/?\?/")))
        path = rest;
    if (OS_IS_WINDOWS)
        return path;
    if ((rest = text_after_any_case(path, "z:/")))
        return text_concat("/", rest);
    if ((rest = text_after_any_case(path, "c:/")) && current.base)
        return path_join(path_join(current.base, "drive_c"), rest);
    return path;
}

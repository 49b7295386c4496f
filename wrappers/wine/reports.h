/* Inside wine/ only: the failures of a user's program that only Wine's log shows.
 *
 * Microsoft's debug runtime reports assertions and damaged heaps in a dialog, which would wait, or without a display be
 * ignored. It reports leaks to the debugger alone. Where Windows ends a process whose thread overflowed its stack, Wine
 * may end only the thread. */
#pragma once
#include "support/os/os.h"
#include "wrappers/wine/session.h"

/* The channels for WINEDEBUG that show the debug runtime's reports. */
#define WINE_REPORT_CHANNELS ",trace+msgbox,warn+debugstr,warn+seh"

/* A process with no handler for SIGINT ends with status 0, which only the console's channel tells from success. */
#define WINE_INTERRUPT_CHANNEL ",fixme+console"
#define WINE_INTERRUPT_LINE ":fixme:console:default_ctrl_handler"

/* What the user's registry needs for them. `debug` is WINEDEBUG without those channels. */
const char *wine_reports_registry(const char *debug);

/* Watches standard error, and ends the session's processes at a dialog. A terminal is watched only with
 * `debug_runtime`. */
struct wine_reports *wine_reports_watch(const struct wine_session *session, bool debug_runtime);

/* Whether the log is watched, and so the lines of these channels are kept from the user. Takes NULL. */
bool wine_reports_sees_log(const struct wine_reports *reports);

/* Call it once the session has stopped. Prints the reports, and returns why the program failed, or NULL. */
const char *wine_reports_finish(struct wine_reports *reports, int status);

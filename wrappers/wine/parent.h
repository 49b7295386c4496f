/* Inside wine/ only: runs a command under the Windows parent, and turns its report into a verdict. See protocol.h. */
#pragma once
#include "wrappers/run/launcher.h"

/* From the build, which leaves them empty if it has no MinGW-w64. */
extern const struct bytes wine_parent_program, wine_agent_library;

/* Puts both on drive C. Ends the run if `program` needs what the drive lacks. */
void wine_parent_install(const char *drive, const char *program);

/* The words that start the parent for one of its jobs. */
struct strings wine_parent_words(const char *wine, const char *job);

struct wine_frame {
    const char *module; /* as Windows names it; "" if there is none */
    uint64_t offset, start;
    const char *function, *file; /* NULL until they are known */
    uint64_t line;
};

struct wine_stack {
    const char *kind;
    uint64_t process, thread, status, exception, parameters[2];
    LIST_OF(struct wine_frame);
};

struct wine_stacks {
    LIST_OF(struct wine_stack);
};

struct wine_report {
    bool has_status, was_killed, had_no_agent, has_lost_thread, has_dialog;
    uint64_t status;           /* Windows' own */
    uint64_t start_error;      /* if the program did not start */
    struct strings text;       /* of dialogs and of the debug runtime */
    struct wine_stacks stacks; /* only those that may explain a failure */
};

struct wine_report wine_parent_read_report(const char *drive);

/* The result as this host can give it. Ends the run if there is none, or if a status of 0 would be untrue. `signal` is
 * the one that has killed the program or its parent, or 0. */
struct os_result wine_parent_verdict(const struct wine_report *report, const char *program, int signal);

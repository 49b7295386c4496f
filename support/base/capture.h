/* Asks another program something. */
#pragma once
#include "support/os/os.h"

struct capture {
    bool succeeded; /* it started, and exited with 0 */
    struct os_result result;
    const char *out, *err; /* never NULL; if it did not start, `err` says why */
};

/* Runs the command with no input and collects its output. Without a timeout of its own it gets five minutes. */
struct capture capture_command(struct os_command command);
struct capture capture_output(struct strings argv);

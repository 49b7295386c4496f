/* The commands that carry out a call. Planning changes nothing, so `explain` shares it with the wrappers. */
#pragma once
#include "support/os/os.h"
#include "wrappers/options/invocation.h"

/* How a tool takes arguments that do not fit on its command line. */
enum response_style {
    RESPONSE_NONE,
    RESPONSE_GNU,
    RESPONSE_WINDOWS,   /* Windows quoting in UTF-8, for LLVM's tools */
    RESPONSE_MICROSOFT, /* Windows quoting in UTF-16 with a BOM */
};

struct plan;
struct launcher;

struct step {
    struct strings argv;        /* the tool's own */
    struct strings environment; /* as in struct os_command */
    const char *directory;
    const struct launcher *launcher; /* may be NULL, for a program of this host */

    enum response_style response;
    size_t fixed; /* how many words after argv[0] must stay on the command line */

    bool is_shown; /* the command is printed before it runs */

    /* Each hook is optional, and gets `context`. */
    void *context;
    /* Runs just before the command, which it cannot change. */
    void (*before)(void *context);
    /* Gets each line of output with its line break, and returns what to print in its place; NULL prints nothing. */
    const char *(*filter)(void *context, enum os_stream stream, const char *line);
    /* Runs after the command. Returns the status that counts. */
    int (*after)(void *context, int status);
};

/* A file that the commands need, and that is removed afterwards. */
struct plan_file {
    const char *path;
    const char *text;   /* its contents, or NULL */
    const char *target; /* or else what it is a link to; with neither it is a directory */
    size_t size;        /* of `text`, if that may hold a NUL */
};

struct plan {
    struct {
        LIST_OF(struct plan_file);
    } files;                /* made before the first step, in order; `explain` shows how to make them */
    LIST_OF(struct step);   /* run in order, until one fails */
    struct strings outputs; /* removed if the run fails or is interrupted */
    bool rehearsal;         /* for `explain`: nothing will run */
    struct strings notes;   /* for `explain`: what a setting costs this call */
    const char *temporary;
    void (*finish)(const void *context); /* optional: runs when every step has succeeded */
    const void *context;
    struct arguments spelled; /* what the call sends, if the planner spelled it anew for its tool */
};

/* Appends a step. The pointer is good until the next one is added. */
struct step *plan_add(struct plan *plan, struct strings argv, enum response_style response);

/* This call's private directory, made on first use and removed afterwards. A rehearsal adds it to `files`. */
const char *plan_temporary(struct plan *plan);

/* Has a file made for the commands. Its directory exists, or is an earlier file of the plan. */
void plan_add_file(struct plan *plan, struct plan_file file);

struct bytes plan_file_contents(const struct plan_file *file);

/* The step as a shell would have to run it. */
struct os_command plan_command(const struct step *step);

/* Moves the arguments of each command that is too long into a response file. plan_run() does so too. */
void plan_shorten(struct plan *plan);

/* Runs the steps and exits with the status of the last. A lone step with nothing to tidy replaces this process. */
_Noreturn void plan_run(struct plan *plan);

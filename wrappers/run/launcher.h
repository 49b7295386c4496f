/* How a tool is started: directly, or through Wine if it is a Windows program and this host is not Windows. A launcher
 * also says how the tool sees this host's paths. Making one changes nothing on disk.
 *
 * Values of variables are given as the tool is to see them. That holds for PATH too, which under Wine follows Wine's
 * own folders, and for TMP and TEMP. Nothing here translates arguments. */
#pragma once
#include "support/base/capture.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

/* What a tool under Wine sees as its working directory. In each view a relative path, with ".." too, names the file
 * that it names on this host, at any depth. So does a path that starts with a slash. The fixed name is W:\-\-, with
 * more levels outside Bazel's execroot. */
enum launcher_view {
    VIEW_SHORT, /* for tools: the path on Z: if it is short, plain and not Bazel's execroot; else the fixed name */
    VIEW_FIXED, /* always the fixed name: for a tool that records it, or that needs all the room for long paths */
    VIEW_REAL,  /* for users' programs: the path on Z: wherever Windows allows it */
};

/* How much of Wine starts. Each takes about twice as long as the one before. */
enum launcher_start {
    START_BARE,  /* for compilers and their like: an empty drive C, and almost no registry */
    START_LIGHT, /* a whole prefix, with no services */
    START_FULL,
};

/* As `vcwrap launch` takes them. */
extern const char *const launcher_view_names[VIEW_REAL + 1], *const launcher_start_names[START_FULL + 1];

struct launcher {
    const struct toolchain *toolchain; /* may be NULL */
    bool wine;
    enum launcher_view view;
    const char *host_directory; /* the working directory, absolute and with links resolved */
    const char *directory;      /* the same as the tool sees it, with no closing backslash but for a root's */
    unsigned levels;            /* of the fixed name; 0 if `directory` is the real path */
    struct strings drives;      /* see launcher_add_drive() */
    enum launcher_start start;
    bool is_program;                        /* a user's, which may use the display */
    bool debug_runtime;                     /* its reports are to be printed, and fail the run */
    struct strings libraries;               /* the paths of runtime DLLs that replace Wine's own */
    const struct wine_abilities *abilities; /* only a trial sets them */
};

/* Whether the back end's tools, or this program by its format, run under Wine on this host. */
bool launcher_backend_needs_wine(const struct backend *backend);
bool launcher_program_needs_wine(const char *program);

/* `directory` is where the tool will run; NULL for the working directory. */
struct launcher *launcher_new(const struct toolchain *toolchain, bool wine, enum launcher_view view,
                              const char *directory);
/* For the back end's tools, and for one program, in the working directory. */
struct launcher *launcher_for_tools(const struct toolchain *toolchain, enum launcher_view view);
struct launcher *launcher_for_program(const struct toolchain *toolchain, const char *program, enum launcher_view view);

/* A path of this host as the tool must be given it. Under Wine an absolute path gets a drive and backslashes; one below
 * the working directory, also by way of a linked $PWD, starts with `directory`. Any other path stays as it is. */
const char *launcher_to_tool(const struct launcher *launcher, const char *path);
/* The same for a Windows search path: with backslashes, joined by ";". */
const char *launcher_to_tool_list(const struct launcher *launcher, struct strings paths);
/* A path that the tool printed, with forward slashes, and absolute on this host if it had a drive. Letter case stays as
 * the tool spelled it: see file_find_any_case(). */
const char *launcher_to_host(const struct launcher *launcher, const char *path);
/* Whether `text` starts with the letter, colon and separator of a drive that launcher_to_host() knows. */
bool launcher_has_drive(const struct launcher *launcher, const char *text);

/* Gives a directory a drive letter, the same in every run, for paths that are too long in any view. From then on
 * launcher_to_tool() uses it for absolute paths. ".." cannot leave a drive. Returns false without Wine, or when no
 * letter is left. */
bool launcher_add_drive(struct launcher *launcher, const char *directory);

/* The command that a shell needs to do what launcher_run() does: under Wine, a call of `vcwrap launch`. */
struct os_command launcher_command(const struct launcher *launcher, struct os_command command);

/* os_run() and capture_command(), in the launcher's directory. */
struct os_result launcher_run(const struct launcher *launcher, struct os_command command);
struct capture launcher_capture(const struct launcher *launcher, struct os_command command);

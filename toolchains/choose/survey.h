/* What `init` learns about this machine. It works in two phases. Surveying only records, so a failure leaves the
 * directory as it was. Writing then makes the files, and the lock last. */
#pragma once
#include "wrappers/base/buffer.h"
#include "wrappers/base/cli.h"
#include "wrappers/record/toolchain.h"

struct survey {
    /* Filled as the survey goes, so toolchain_paths(), toolchain_fact() and settings_get() read what is known so far.
     */
    struct toolchain toolchain;
    const struct cli_call *call;
    struct ini previous;    /* vcwrap.local of the last `init` here; empty if there was none */
    struct ini locked;      /* the lock given with --locked; empty without it */
    const char *bazel;      /* the version that the files are written for */
    const char *settings;   /* the text of vcwrap.ini */
    struct strings found;   /* lines that say what was chosen, and why */
    struct strings usage;   /* lines that say how to use the directory */
    struct strings bazelrc; /* more lines for vcwrap.bazelrc */
    struct buffer build;    /* more targets for the BUILD file */
    struct buffer manifest; /* the hash of each file in each tree */
    struct strings written; /* files of this run, relative to the directory */
};

/* A flag that names a place, such as "--vs": its value in this call, made absolute, or else in the last `init` here;
 * or NULL. It is remembered in vcwrap.local. */
const char *survey_place(struct survey *survey, const char *flag);

/* Changes a key of vcwrap.ini. Flags such as --toolset and --cuda-arch are already there when a survey starts. */
void survey_set(struct survey *survey, const char *section, const char *key, const char *value);

/* A file that decides the output: hashed into the lock, and checked by each toolchain_tool(). `version` may be NULL. */
void survey_tool(struct survey *survey, const char *name, const char *path, const char *version);

/* A directory of headers or libraries: survey_path(), and hashed into the lock. Known keys: "include" and "library"
 * (the search paths, in order) and "private_include" (headers of the toolchain that the compiler finds by itself). */
void survey_tree(struct survey *survey, const char *key, const char *directory);

/* A path of this machine, for vcwrap.local. A key may repeat. */
void survey_path(struct survey *survey, const char *key, const char *path);

/* Something that is the same on any machine with these tools, for the lock: a version, the flags that a probe found. */
void survey_fact(struct survey *survey, const char *key, const char *value);

/* Writing. Paths are relative to the directory. What an earlier `init` wrote and this one does not is removed. */

void survey_write(struct survey *survey, const char *relative, const char *text);
/* Puts this program there, under the last component as its name. ".exe" is not added. */
void survey_write_wrapper(struct survey *survey, const char *relative);
/* Notes a file or tree that the caller writes itself, and returns its absolute path. */
const char *survey_claim(struct survey *survey, const char *relative);

/* Runs `init` on a directory again, with no flags. Prints nothing but warnings. */
void init_renew(const char *directory);

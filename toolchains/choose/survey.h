/* What `init` learns about this machine. Surveying only records, so a failure leaves the directory as it was. */
#pragma once
#include "support/base/cli.h"
#include "toolchains/choose/cuda_selection.h"
#include "toolchains/choose/listing.h"
#include "wrappers/record/toolchain.h"

enum output_kind {
    OUTPUT_FILE,    /* with `bytes`, or else a copy of `source` */
    OUTPUT_LINK,    /* to `source` */
    OUTPUT_WRAPPER, /* another name for this program */
};

/* A file that the wrapper directory is to hold. */
struct output {
    const char *name;
    enum output_kind kind;
    struct bytes bytes;
    const char *source; /* what it is made from, or NULL */
    bool is_program;
};

struct outputs {
    LIST_OF(struct output);
    struct string_set names;
};

struct survey {
    struct toolchain toolchain; /* filled as the survey goes */
    const struct cli_call *call;
    struct local previous;     /* of the last `init` here; zeroed if there was none */
    struct lock previous_lock; /* likewise, but only if this very program wrote it */
    struct lock locked;        /* given with --locked; zeroed without it */
    struct bytes ledger;       /* of the last `init` here */
    struct listing listing;    /* the files that the lock covers */
    struct cuda_selection cuda;
    const char *bazel;      /* the version that the files are written for */
    const char *settings;   /* the text of vcwrap.ini */
    struct strings found;   /* lines that say what was chosen, and why */
    struct strings usage;   /* lines that say how to use the directory */
    struct strings bazelrc; /* more lines for vcwrap.bazelrc */
    struct buffer build;    /* more targets for the BUILD file */
    struct outputs outputs; /* see toolchains/write/files.h */
};

/* A back end's survey returns NULL, or, having recorded nothing, why this machine cannot have that back end. What the
 * user named and is wrong (--vs, --toolset, --llvm) ends the run instead. */
#define DECLARE_SURVEY(id, ...) const char *id##_survey(struct survey *survey);
BACKENDS(DECLARE_SURVEY)

/* Surveys for the back end that the settings name, or else for the first that this machine can have. */
void survey_backend(struct survey *survey);

/* Records what the flags that name a place, such as --vs, say in this call, or else said in the last `init` here. */
void survey_places(struct survey *survey);

/* Changes a key of vcwrap.ini. Flags such as --toolset and --cuda-arch are already there when a survey starts. */
void survey_set(struct survey *survey, const struct key *key, const char *value);
#define SURVEY_SET(survey, member, value) survey_set(survey, SETTING(member), value)

/* A file that decides the output: hashed into the lock, and checked by each toolchain_tool(). `version` may be NULL. */
void survey_tool(struct survey *survey, enum program program, const char *path, const char *version);
/* Likewise for a file that the program loads or runs. */
void survey_tool_part(struct survey *survey, enum program program, const char *part, const char *path,
                      const char *version);
/* Likewise for a file under a key of its own. */
void survey_file(struct survey *survey, const char *key, const char *path, const char *version);

/* Whether the last `init` here recorded the tools that this one has so far, so that what it learned still holds. */
bool survey_knows_tools(const struct survey *survey);

/* Adds a directory of headers or libraries to `list`, a member of toolchain.local, and hashes it into the lock. */
void survey_tree(struct survey *survey, struct strings *list, const char *directory);
/* Hashes those files of a directory into the lock that a kind of wrappers/record/trees.h covers, if it has any. */
void survey_more_files(struct survey *survey, const char *kind, const char *directory);

/* One call of a wrapper: its arguments, what each means, and what became of it. A call is first read, by functions that
 * take it without const. From then on nobody changes it. */
#pragma once
#include "wrappers/options/library_files.h"
#include "wrappers/options/option.h"

enum tool {
    TOOL_CL,
    TOOL_CC, /* cc, c++, gcc, g++: the GNU dialect */
    TOOL_NVCC,
    TOOL_LINK,
    TOOL_LIB,
    TOOL_ML,    /* ml64, ml */
    TOOL_OTHER, /* nothing is translated. Only rc and windres have a table */
};

struct argument {
    struct strings words;           /* the option, and its value if that was a word of its own */
    const struct option *option;    /* NULL for an input or an unknown option */
    const char *value;              /* never NULL */
    const struct verdict *ruling;   /* see argument_settle() */
    const struct arguments *pieces; /* of -Wl, and -Xlinker: the linker's arguments that end here */
    const char *reason;             /* why a planner spells it so */
    size_t origin;                  /* once it is judged: the index of the call's argument that it is, or comes from */
    enum dialect dialect;
    enum role role;
    bool for_linker;  /* given to a compiler, for its link step */
    bool is_produced; /* by the verdict on its origin */
    bool is_implied;  /* and not first among its parts, which is what the origin means */
    bool is_piece;
    bool is_joined; /* one of its pieces has its value in a word of its own */
    bool is_whole;  /* it follows --whole-archive */
};

struct arguments {
    LIST_OF(struct argument);
};

enum action { ACTION_PASS, ACTION_TRANSLATE, ACTION_DROP, ACTION_REFUSE };

struct verdict {
    enum action action;
    bool warns;           /* `reason` is printed as a warning */
    struct strings words; /* what the real tool gets */
    const char *reason;
    const struct arguments *parts; /* if set, these take the argument's place, and each gets a verdict of its own */
};

/* Where a call's libraries are sought, and what is known of those folders so far. */
struct library_search {
    struct library_folders here, callers, system;
};

struct invocation {
    const char *name; /* the wrapper's, in lower case and without ".exe" */
    enum tool tool;
    const struct argument *items;
    size_t count;
    struct strings also_read; /* files to report with the headers, of which the compiler says nothing */
    bool is_for_nvcc;         /* nvcc started it, as its host compiler */

    /* What the arguments say together. */
    struct strings inputs;
    struct library_search *libraries;
    const char *output;   /* as given, or NULL */
    enum mode mode;       /* of a compiler */
    const char *language; /* as for -x, or NULL */
    bool is_cuda;         /* -x cuda, or a .cu input */
    bool debugs, show_includes;
    const char *dependency_file;   /* the .d file that the caller wants, or NULL */
    const char *dependency_target; /* its -MT, or NULL */
    const struct argument *last_cl[GROUP_COUNT], *last_gnu[GROUP_COUNT];
    const struct argument *quiet;          /* -w */
    const struct argument *function_macro; /* the first of gcc's -D that has parameters */

    /* Once it is decided: see verdict.h. */
    const struct verdict *verdicts; /* one for each argument */
    struct arguments sent;          /* what reaches the real tool, in its words */
};

/* Which tool a program name stands for. Returns false if none. */
bool invocation_tool_of(const char *name, enum tool *tool);

/* Reads arguments whose response files are already expanded. Unknown options are kept, in order. */
struct invocation invocation_parse(const char *name, struct strings words);
struct arguments arguments_parse(const char *name, struct strings words);
/* The arguments in words that a verdict made, each of which is one option of the table. */
struct arguments arguments_produce(const struct option_table *table, struct strings words);
struct strings arguments_words(struct arguments arguments);

/* While a call is read: its list, and the ways to give it another or a longer one. */
struct arguments invocation_arguments(struct invocation *invocation);
void invocation_set(struct invocation *invocation, struct arguments arguments);
void invocation_append(struct invocation *invocation, struct strings words);
/* Gives the argument its verdict at once, as a rule of vcwrap.ini does. It loses its row and its role, so that nothing
 * else in the call depends on it. */
void argument_settle(struct argument *argument, struct verdict verdict);

bool invocation_compiles(const struct invocation *invocation);
/* The -x language of an input: "c", "c++", "cuda", "assembler", ...; NULL if it is for the linker, or no input. */
const char *invocation_language_of(const struct invocation *invocation, const struct argument *input);
/* Whether a source has one of these space-separated languages; any, if they are NULL. */
bool invocation_has_source(const struct invocation *invocation, const char *languages);
bool invocation_makes_dll(const struct invocation *invocation);
/* The file that a call of link makes. */
const char *invocation_linked_file(const struct invocation *invocation);

/* Whether the argument matched the row with this spelling. */
bool argument_is(const struct argument *argument, enum dialect dialect, const char *spelling);
/* The last argument that did, or NULL. What is for a link that does not take place is not found. */
const struct argument *invocation_find(const struct invocation *invocation, enum dialect dialect, const char *spelling);
const struct argument *invocation_last(const struct invocation *invocation, enum role role);
/* The last of a group, in either dialect; or NULL. */
const struct argument *invocation_winner(const struct invocation *invocation, enum group group);

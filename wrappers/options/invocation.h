/* One call of a wrapper: its arguments, what each means, and what became of it. */
#pragma once
#include "wrappers/options/option.h"

enum tool {
    TOOL_CL,
    TOOL_CC, /* cc, c++, gcc, g++: the GNU dialect */
    TOOL_NVCC,
    TOOL_LINK,
    TOOL_LIB,
    TOOL_ML,    /* ml64, ml */
    TOOL_OTHER, /* dumpbin, undname, rc, mt, ar: no table; every argument is ROLE_UNKNOWN */
};

enum action { ACTION_PASS, ACTION_TRANSLATE, ACTION_DROP, ACTION_REFUSE };

struct argument {
    struct strings words;        /* as given: the option, and its value if that was an argument of its own */
    const struct option *option; /* NULL for an input or an unknown option */
    const char *value;           /* never NULL */
    struct strings output;       /* what the back end's tool gets for it */
    const char *reason;
    enum dialect dialect;
    enum role role;
    enum action action;
    bool by_setting; /* vcwrap.ini or the parser decided it, so the functions below leave it alone */
    bool for_linker; /* given to a compiler, for its link step */
    bool warns;      /* `reason` is printed as a warning */
};

enum mode { MODE_LINK, MODE_COMPILE, MODE_ASSEMBLY, MODE_PREPROCESS, MODE_SYNTAX };

struct invocation {
    const char *name; /* the wrapper's, in lower case and without ".exe" */
    enum tool tool;
    LIST_OF(struct argument);

    struct strings inputs;
    struct strings also_read; /* files to report with the headers, of which the compiler says nothing */
    const char *output;       /* as given, or NULL */
    enum mode mode;           /* of a compiler */
    const char *language;     /* as for -x, or NULL */
    bool is_cuda;             /* -x cuda, or a .cu input */
    bool is_for_nvcc;         /* nvcc started it, as its host compiler */
    bool optimizes, debugs;
    bool show_includes;
    const char *dependency_file;   /* the .d file that the caller wants, or NULL */
    bool needs_link_marker;        /* the tool is cl, which takes its linker's arguments after /link */
    const char *dependency_target; /* its -MT, or NULL */
};

/* Which tool a program name stands for. Returns false if none. */
bool invocation_tool_of(const char *name, enum tool *tool);

/* Reads arguments whose response files are already expanded. Unknown options are kept, in order. */
struct invocation invocation_parse(const char *name, struct strings words);

/* Appends more arguments, and brings the summary up to date. */
void invocation_append(struct invocation *invocation, struct strings words);
void invocation_summarize(struct invocation *invocation);

bool invocation_compiles(const struct invocation *invocation);
/* The -x language of an input: "c", "c++", "cuda", "assembler", ...; NULL if it is for the linker. */
const char *invocation_language_of(const struct invocation *invocation, const struct argument *input);

/* Whether the argument matched the row with this spelling. */
bool argument_is(const struct argument *argument, enum dialect dialect, const char *spelling);
/* The last argument that did, or NULL. */
struct argument *invocation_find(const struct invocation *invocation, enum dialect dialect, const char *spelling);
struct argument *invocation_last(const struct invocation *invocation, enum role role);

void argument_pass(struct argument *argument);
/* `reason` may be NULL. If `output` is what was given, the action is a pass. */
void argument_translate(struct argument *argument, struct strings output, const char *reason);
void argument_drop(struct argument *argument, const char *reason);
/* The reason names the cause and the fix. The run ends before any command starts. */
void argument_refuse(struct argument *argument, const char *reason);

/* Appends the output of every argument, in order. For cl, the linker's come last, after /link: add nothing behind. */
void invocation_add_output(const struct invocation *invocation, struct strings *argv);

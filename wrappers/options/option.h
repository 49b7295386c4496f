/* Option tables: one for each dialect. Parsing, translation, `explain` and the flag reference all read them. */
#pragma once
#include "support/base/strings.h"

enum dialect {
    DIALECT_CL,        /* cl; the spelling has no prefix, and takes / or - */
    DIALECT_LINK,      /* link and lib; likewise, in any letter case */
    DIALECT_ML,        /* ml and ml64; like cl */
    DIALECT_RC,        /* like link */
    DIALECT_GNU,       /* gcc and clang */
    DIALECT_GNU_LINK,  /* ld, after -Wl, */
    DIALECT_CROSSTOOL, /* what Bazel's CUDA crosstools add */
    DIALECT_NVCC,
    DIALECT_WINDRES,
};

/* The translation that hands an option of link.exe to lld, through the GNU driver. */
#define OPTION_TO_LLD "-Xlinker -Xlink=$"

/* The note of a row that catches what the real tool would not know either. It is printed as a warning, in which the
 * probes of CMake and Meson find the words and numbers that they look for. */
#define OPTION_UNKNOWN "unknown option, like cl's warning D9002 and link's LNK4044"
#define OPTION_SERVED "the wrapper reports the headers itself"

enum shape {
    SHAPE_FLAG,   /* the spelling alone */
    SHAPE_JOINED, /* a value, perhaps empty, follows at once */
    SHAPE_EITHER, /* a value follows at once, or as the next argument */
    SHAPE_EQUALS, /* a value follows "=", or as the next argument */
    SHAPE_NEXT,   /* the value is the next argument */
    SHAPE_COLON,  /* the spelling alone, or with ":" and a value */
};

/* What an argument means, where code needs to know. */
enum role {
    ROLE_PLAIN,   /* the row's translation says it all */
    ROLE_UNKNOWN, /* an option that no table has */
    ROLE_INPUT,   /* a file; the value is its path */
    ROLE_DEFINE,  /* the value is NAME or NAME=TEXT */
    ROLE_UNDEFINE,
    ROLE_INCLUDE, /* a directory, like the next two */
    ROLE_QUOTE_INCLUDE,
    ROLE_SYSTEM_INCLUDE,
    ROLE_FORCED_INCLUDE,
    ROLE_OUTPUT,     /* -o, /Fo, /OUT */
    ROLE_PATH,       /* any other option whose value is a path */
    ROLE_MODE,       /* -c, -E, /P, -S, /Zs */
    ROLE_LANGUAGE,   /* -x, /TC, /TP */
    ROLE_STANDARD,   /* the value is as given: c++17, gnu11, c++latest */
    ROLE_OPTIMIZE,   /* sets the level */
    ROLE_DEBUG,      /* /Z7, /Zi, -g, /DEBUG */
    ROLE_MACHINE,    /* an instruction set: /arch:AVX2, -mavx2 */
    ROLE_WARNING,    /* changes diagnostics only */
    ROLE_RUNTIME,    /* /MD, /MT and their debug forms */
    ROLE_DEPENDENCY, /* /showIncludes, -MD, -MF and their like: the wrapper serves them itself */
    ROLE_LIBRARY,    /* -lfoo, /DEFAULTLIB:foo */
    ROLE_LIBRARY_PATH,
    ROLE_LINKER,      /* given to a compiler, but meant for its link step */
    ROLE_EXPORT_ALL,  /* vcwrap's own /EXPORTALL */
    ROLE_PRECOMPILED, /* vcwrap's own --precompiled= and --precompiling */
    ROLE_CODE_PAGE,   /* of a resource script */
    ROLE_NOT_WINDOWS, /* a GNU option that no compiler for Windows takes */
    ROLE_CUDA,        /* means something to a CUDA compile only */
};

/* Where a compiler stops. Of several, the last in this list counts. */
enum mode { MODE_LINK, MODE_COMPILE, MODE_ASSEMBLY, MODE_PREPROCESS, MODE_SYNTAX };

/* Options of cl and gcc that decide the same thing, so that the last one counts. */
enum group {
    GROUP_NONE,
    /* Their translations would add up, so clang gets only the last of cl's. */
    GROUP_ARCH,
    GROUP_RUNTIME,
    GROUP_LEVEL,
    GROUP_FLOAT,
    GROUP_CPP,
    GROUP_C,
    /* Like those, they would make cl warn or stop where gcc is silent. */
    GROUP_OPTIMIZE,
    GROUP_EXCEPTIONS,
    GROUP_RTTI,
    GROUP_STACK,
    GROUP_PACKING,
    GROUP_DEBUG,
    GROUP_ERRORS,
    GROUP_SOURCE_CHARSET,
    GROUP_EXECUTION_CHARSET,
    GROUP_PERMISSIVE,
    GROUP_CPLUSPLUS,
    GROUP_PREPROCESSOR,
    GROUP_SIZED_DELETE,
    /* cl may get one twice, but gcc's option for the default takes it back. */
    GROUP_CHAR,
    GROUP_WRAPPING,
    GROUP_OPENMP,
    GROUP_STATICS,
    GROUP_BUILTINS,
    GROUP_COUNT,
};

/* The toolsets of Visual C++, from `first` to `last` by _MSC_VER, that do not take an option. */
struct gap {
    unsigned first, last;
    enum {
        REMEDY_SAME,    /* the replacement does the same, or the option does not matter */
        REMEDY_NEAREST, /* the replacement differs, so the user is warned */
        REMEDY_REFUSE,
    } remedy;
    const char *replacement; /* like a translation */
    const char *value;       /* the one value that it concerns; NULL for any */
};

struct option {
    const char *spelling;
    enum shape shape;
    enum role role;
    /* The option for the other family of tools (GNU's for Microsoft's, and the reverse): space-separated words, with %
     * for the value and $ for the whole argument. "" drops it and NULL refuses it, both for the reason in `note`. */
    const char *translation;
    const char *note;
    enum group group;
    enum mode mode;
    const struct gap *gaps; /* the first that fits counts; they end with a zeroed one */
    /* Patterns of the words, without their / or -, that clang-cl or lld-link takes as Microsoft's tool does. */
    const char *llvm;
    enum { LIB_IGNORES, LIB_TAKES, LIB_LACKS } llvm_lib;
};

struct option_table {
    enum dialect dialect;
    const char *title;
    const struct option *rows; /* the first that matches wins */
    size_t count;
};

extern const struct option_table cl_options, link_options, ml_options, gnu_options, gnu_link_options, crosstool_options,
    rc_options, windres_options;

/* Whether the value is a directory that is searched for headers. */
bool role_is_include(enum role role);

struct option_match {
    const struct option *option; /* NULL if no row matches */
    const char *value;           /* "" for a flag; NULL if the value is missing */
    size_t words;                /* how many arguments it takes: 1 or 2 */
};

/* Matches `word`; `next` is the argument after it, or NULL. */
struct option_match option_find(const struct option_table *table, const char *word, const char *next);

/* `translation` with its % and $ filled in. */
struct strings option_fill(const char *translation, const char *value, const char *whole);

/* From words to arguments: which table reads each word. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/options/invocation.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/shared_spellings.h"
#include "wrappers/options/verdict.h"

#include <string.h>

static const struct {
    const char *names;
    enum tool tool;
} tools[] = {
    {"cl clang-cl", TOOL_CL},
    {"cc c++ gcc g++ clang clang++", TOOL_CC},
    {"nvcc", TOOL_NVCC},
    {"link lld-link", TOOL_LINK},
    {"lib llvm-lib", TOOL_LIB},
    {"ml64 ml", TOOL_ML},
    {"dumpbin undname rc mt ar midl mc nmake armasm64 list-exports windres ranlib dlltool", TOOL_OTHER},
};

static const char input_suffixes[] =
    ".c .cc .cpp .cxx .c++ .cu .i .ii .h .hpp .s .asm .o .obj .lo .a .lib .so .res .def .exp .rc";

struct parser {
    const char *name;
    enum tool tool;
    bool is_gnu; /* the word at hand, whatever the tool's own table says */
    bool after_link, after_options;
    struct strings absent; /* top folders that do not exist: hundreds of options start alike, as /Ibazel-out/ does */
};

bool invocation_tool_of(const char *name, enum tool *tool) {
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (text_among(name, tools[i].names)) {
            *tool = tools[i].tool;
            return true;
        }
    }
    return false;
}

static bool has_input_suffix(const char *word) {
    const char *suffix = path_suffix(word);
    return *suffix && text_among(text_lower(suffix), input_suffixes);
}

/* On Linux /Data/b.c is a file if it exists, and /D with a macro if not. */
static bool is_existing_input(struct parser *parser, const char *word) {
    if (OS_IS_WINDOWS || *word != '/')
        return false;
    const char *slash = strchr(word + 1, '/');
    if (!slash)
        return has_input_suffix(word) && file_exists(word);
    LIST_FOR_EACH(start, parser->absent)
        if (text_after(word, *start))
            return false;
    const char *top = text_copy(word, (size_t)(slash + 1 - word));
    if (directory_exists(top))
        return file_exists(word);
    if (parser->absent.count < 16)
        strings_add(&parser->absent, top);
    return false;
}

/* Among the options of link that no table has, -name:value is no -l, -f, -g or -o of gcc's. */
static bool has_link_shape(const char *word) {
    size_t letters = strspn(text_lower(word + (*word != 0)), "abcdefghijklmnopqrstuvwxyz0123456789");
    return *word == '-' && letters > 1 && word[letters + 1] == ':' && !strchr("\\/", word[letters + 2]);
}

/* The tables that may know `word`, in order, ending with NULL. */
static const struct option_table *const *tables_for(const struct parser *parser, const char *word) {
    static const struct option_table *const none[] = {NULL};
    static const struct option_table *const cl[] = {&cl_options, &crosstool_options, &gnu_options, NULL};
    static const struct option_table *const gnu[] = {&crosstool_options, &gnu_options, &cl_options, NULL};
    static const struct option_table *const link[] = {&link_options, &crosstool_options, &gnu_options, NULL};
    static const struct option_table *const link_only[] = {&link_options, NULL};
    static const struct option_table *const ml[] = {&ml_options, &crosstool_options, &gnu_options, &cl_options, NULL};
    static const struct option_table *const rc[] = {&rc_options, NULL}, *const windres[] = {&windres_options, NULL};
    switch (parser->after_link ? TOOL_LINK : parser->tool) {
    case TOOL_CL:
        return parser->is_gnu ? gnu : cl;
    case TOOL_CC:
        if (*word == '/') /* to gcc it is a path, unless it is plainly cl's */
            return os_stat(word).kind == OS_MISSING ? cl : none;
        return shared_spellings_always_cl(word) ? cl : gnu;
    case TOOL_LINK:
    case TOOL_LIB:
        return has_link_shape(word) || parser->tool == TOOL_ML ? link_only : link;
    case TOOL_ML:
        return parser->is_gnu || text_after(word, "-Wno-") ? gnu : ml;
    default:
        return text_equal(parser->name, "rc") ? rc : windres;
    }
}

static enum dialect own_dialect(const struct parser *parser) {
    static const enum dialect dialects[] = {
        [TOOL_CL] = DIALECT_CL,    [TOOL_CC] = DIALECT_GNU, [TOOL_NVCC] = DIALECT_NVCC, [TOOL_LINK] = DIALECT_LINK,
        [TOOL_LIB] = DIALECT_LINK, [TOOL_ML] = DIALECT_ML,  [TOOL_OTHER] = DIALECT_CL,
    };
    return parser->after_link ? DIALECT_LINK : dialects[parser->tool];
}

static bool looks_like_input(const struct parser *parser, const char *word) {
    if (*word == '-')
        return !word[1];
    if (*word != '/' || parser->tool == TOOL_CC || text_equal(parser->name, "windres"))
        return true;
    /* A missing file must be reported as one, not ignored as an unknown option. */
    return strchr(word + 1, '/') && !strchr(word, ':') && has_input_suffix(word);
}

static bool names_a_path(enum role role) {
    return role == ROLE_INPUT || (role >= ROLE_INCLUDE && role <= ROLE_PATH) || role == ROLE_LIBRARY ||
           role == ROLE_LIBRARY_PATH;
}

/* BUILD files written for Windows have backslashes in their paths. */
static const char *host_path(const char *path, enum role role) {
    if (OS_IS_WINDOWS || !strchr(path, '\\') || os_stat(path).kind != OS_MISSING)
        return path;
    const char *slashed = text_replace(path, "\\", "/");
    bool made_later = role == ROLE_OUTPUT || role == ROLE_PATH;
    return os_stat(made_later ? path_parent(slashed) : slashed).kind == OS_MISSING ? path : slashed;
}

static const char *value_of(const struct argument *argument, const char *value) {
    if (argument->role == ROLE_DEFINE && argument->dialect == DIALECT_CL) {
        size_t name_size = strcspn(value, "=#"); /* the CL variable cannot hold "=", so cl takes "#" too */
        if (value[name_size] == '#')
            return text_format("%s=%s", text_copy(value, name_size), value + name_size + 1);
    }
    return names_a_path(argument->role) ? host_path(value, argument->role) : value;
}

static struct argument parse_one(struct parser *parser, struct strings words) {
    const char *word = words.items[0];
    struct argument argument = {
        .words = {words.items, 1, 0}, .dialect = own_dialect(parser), .role = ROLE_UNKNOWN, .value = ""};
    if (parser->tool == TOOL_OTHER && !text_among(parser->name, "rc windres"))
        return argument;
    if (*word && text_after(word + 1, "arch=") && parser->tool == TOOL_CL) /* as TensorFlow's .bazelrc has it */
        word = text_replace(word, "=", ":");
    bool exists = is_existing_input(parser, word);
    for (const struct option_table *const *table = tables_for(parser, word); *table && !exists; table++) {
        if (*word != '-' && (*word != '/' || (*table)->dialect >= DIALECT_GNU))
            continue;
        struct option_match match = option_find(*table, word, words.count > 1 ? words.items[1] : NULL);
        if (!match.option)
            continue;
        if (!match.value)
            fail_usage("the option %s needs a value", word);
        argument.words.count = match.words;
        argument.option = match.option;
        argument.dialect = (*table)->dialect;
        argument.role = match.option->role;
        argument.value = value_of(&argument, match.value);
        return argument;
    }
    if (*word && (exists || looks_like_input(parser, word))) {
        argument.role = ROLE_INPUT;
        argument.value = value_of(&argument, word);
    }
    return argument;
}

/* The wrapper adds options of its own, so the tool gets no "--". Each name is made safe without it. */
static struct argument parse_from_dashes(struct parser *parser, struct strings words) {
    const char *word = words.items[0];
    struct argument argument = {.words = {words.items, 1, 0}, .dialect = own_dialect(parser), .value = ""};
    if (parser->after_options) {
        argument.role = ROLE_INPUT;
        argument.value = value_of(&argument, *word == '-' && word[1] ? text_concat("./", word) : word);
    } else {
        argument_settle(&argument, verdict_drop("it only ends the options"));
        parser->after_options = true;
    }
    return argument;
}

static bool compiles(const struct parser *parser) {
    return parser->tool == TOOL_CL || parser->tool == TOOL_CC;
}

/* nvcc's own options mean what they mean to nvcc. Those of cl, gcc and the crosstools are for the host compiler. */
static struct argument parse_for_nvcc(struct strings words) {
    const char *word = words.items[0];
    struct argument own = nvcc_read_argument(words);
    if (!own.value)
        fail_usage("nvcc's option %s needs a value; give one after it", word);
    bool is_file = *word != '/' || has_input_suffix(word) || text_among(path_suffix(word), ".ptx .cubin .fatbin") ||
                   file_exists(word);
    if (own.role != ROLE_UNKNOWN && is_file && !text_after(word, "/Fo"))
        return own;
    struct argument other = parse_one(&(struct parser){.tool = *word == '/' ? TOOL_CL : TOOL_CC}, words);
    return other.option || (*word == '/' && other.role != ROLE_INPUT) ? other : own;
}

static bool names_cuda(struct strings words) {
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *language = text_after(word, "-x");
        if (language && !*language && i + 1 < words.count)
            language = words.items[i + 1];
        if (language ? text_among(language, "cuda cu") : *word != '-' && text_ends_any_case(word, ".cu"))
            return true;
    }
    return false;
}

/* In a CUDA compile, cl and cc take nvcc's options too, except where the host compiler has the spelling. */
static bool is_for_nvcc(const struct parser *parser, struct strings words) {
    static const char shared[] = "--machine --m64 --entries --debug --profile --disable-warnings --Werror --Wreorder "
                                 "--Wno-deprecated-declarations --shared --verbose --threads --frandom-seed --time "
                                 "--save-temps --lto --ftemplate-depth --ftemplate-backtrace-limit";
    const char *word = words.items[0];
    if (*word != '-' || parser->after_link || parser->after_options)
        return false;
    struct argument own = nvcc_read_argument(words);
    if (!own.option)
        return parser->tool == TOOL_CL && word[1] == '-' && word[2] &&
               !parse_one(&(struct parser){.tool = TOOL_CL}, words).option;
    if (!own.value || text_among(own.option->spelling, "--version --help"))
        return false;
    if (own.role == ROLE_MACHINE) /* TensorFlow writes cl's /arch:AVX2 as -arch=AVX2 */
        return strchr(own.value, '_') || text_among(own.value, "native all all-major");
    bool is_common =
        own.role != ROLE_PLAIN && own.role != ROLE_DEBUG && own.role != ROLE_WARNING && own.role != ROLE_PATH;
    return !is_common && (word[1] == '-' || !text_among(own.option->spelling, shared));
}

static bool is_past_options(const struct parser *parser, const char *word) {
    if (!compiles(parser) || parser->after_link || text_equal(word, "/link"))
        return false;
    return parser->after_options || text_equal(word, "--");
}

static bool is_for_linker(const struct parser *parser, const struct argument *argument) {
    bool is_for_compiler = compiles(parser) || (parser->tool == TOOL_NVCC && argument->dialect != DIALECT_NVCC);
    enum role role = argument->role;
    return parser->after_link ||
           (is_for_compiler && (role == ROLE_LINKER || role == ROLE_LIBRARY || role == ROLE_LIBRARY_PATH));
}

struct arguments arguments_parse(const char *name, struct strings words) {
    struct parser parser = {.name = name};
    if (!invocation_tool_of(name, &parser.tool))
        fail_usage("there is no tool \"%s\"; use cl, link, lib, ml64, cc, nvcc, dumpbin, undname, rc or mt", name);
    struct arguments arguments = {arena_allocate(words.count * sizeof(struct argument)), 0, words.count};
    const bool *is_gnu = shared_spellings_of_gnu(words);
    bool is_cuda = compiles(&parser) && names_cuda(words);
    for (size_t i = 0; i < words.count;) {
        struct strings rest = strings_tail(words, i);
        parser.is_gnu = is_gnu[i];
        struct argument argument;
        if (parser.tool == TOOL_NVCC)
            argument = parse_for_nvcc(rest);
        else if (is_cuda && is_for_nvcc(&parser, rest))
            argument = nvcc_read_argument(rest);
        else
            argument =
                is_past_options(&parser, rest.items[0]) ? parse_from_dashes(&parser, rest) : parse_one(&parser, rest);
        argument.for_linker = is_for_linker(&parser, &argument);
        if (parser.after_link && parser.tool == TOOL_ML)
            argument.option = NULL; /* only Microsoft's assembler links, so nothing is to be translated */
        parser.after_link |= argument_is(&argument, DIALECT_CL, "link") || argument_is(&argument, DIALECT_ML, "link");
        LIST_ADD(&arguments, argument);
        i += argument.words.count;
    }
    return arguments;
}

struct arguments arguments_produce(const struct option_table *table, struct strings words) {
    if (table == &nvcc_options)
        return nvcc_arguments(words);
    struct arguments arguments = {arena_allocate(words.count * sizeof(struct argument)), 0, words.count};
    LIST_FOR_EACH(word, words) {
        struct option_match match = option_find(table, *word, "");
        LIST_ADD(&arguments, (struct argument){.words = {word, 1, 0},
                                               .option = match.option,
                                               .value = match.option ? match.value : "",
                                               .dialect = table->dialect,
                                               .role = match.option ? match.option->role : ROLE_UNKNOWN});
    }
    return arguments;
}

struct invocation invocation_parse(const char *name, struct strings words) {
    struct invocation invocation = {.name = name};
    invocation_tool_of(name, &invocation.tool);
    invocation_set(&invocation, arguments_parse(name, words));
    return invocation;
}

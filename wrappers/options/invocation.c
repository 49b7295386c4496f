#include "wrappers/options/invocation.h"

#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

static const struct {
    const char *suffixes, *language;
} languages[] = {
    {".c", "c"},
    {".cc .cpp .cxx .c++ .C .CC .CPP .CXX", "c++"},
    {".cu .CU", "cuda"},
    {".s", "assembler"},
    {".S", "assembler-with-cpp"},
    {".i", "cpp-output"},
    {".ii", "c++-cpp-output"},
    {".asm .ASM", "masm"},
};

bool invocation_compiles(const struct invocation *invocation) {
    return invocation->tool == TOOL_CL || invocation->tool == TOOL_CC;
}

const char *invocation_language_of(const struct invocation *invocation, const struct argument *input) {
    if (input->role != ROLE_INPUT)
        return NULL;
    if (argument_is(input, DIALECT_ML, "Ta"))
        return "masm";
    if (input->option) /* /Tc and /Tp */
        return argument_is(input, DIALECT_CL, "Tc") ? "c" : "c++";
    const char *suffix = path_suffix(input->value);
    if (input->for_linker || text_among(text_lower(suffix), ".o .obj .lo .a .lib .so .res .def .exp"))
        return NULL;
    if (invocation->language)
        return invocation->language;
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (text_among(suffix, languages[i].suffixes))
            return languages[i].language;
    return NULL;
}

bool invocation_has_source(const struct invocation *invocation, const char *wanted) {
    LIST_FOR_EACH(argument, *invocation) {
        const char *language = invocation_language_of(invocation, argument);
        if (language && (!wanted || text_among(language, wanted)))
            return true;
    }
    return false;
}

bool invocation_makes_dll(const struct invocation *invocation) {
    return invocation_find(invocation, DIALECT_LINK, "DLL") || invocation_find(invocation, DIALECT_GNU, "-shared");
}

const char *invocation_linked_file(const struct invocation *invocation) {
    if (invocation->output)
        return invocation->output;
    const char *first = NULL;
    LIST_FOR_EACH(input, invocation->inputs) /* an object, if there is one */
        if (!first || (text_ends_any_case(first, ".lib") && !text_ends_any_case(*input, ".lib")))
            first = *input;
    return path_with_suffix(first ? path_name(first) : "a", invocation_makes_dll(invocation) ? ".dll" : ".exe");
}

static const char *language_of(const struct argument *argument) {
    if (argument->dialect == DIALECT_CL)
        return argument_is(argument, DIALECT_CL, "TC") ? "c" : "c++";
    if (text_equal(argument->value, "cu"))
        return "cuda";
    return text_equal(argument->value, "none") ? NULL : argument->value;
}

static void note_dependency(struct invocation *invocation, const struct argument *argument) {
    if (argument->dialect < DIALECT_GNU)
        invocation->show_includes = true;
    else if (argument_is(argument, DIALECT_GNU, "-MF"))
        invocation->dependency_file = argument->value;
    else if (argument->dialect == DIALECT_GNU && *argument->value)
        invocation->dependency_target = argument->value;
}

static void note(struct invocation *invocation, const struct argument *argument) {
    static const struct option no_row = {.spelling = ""};
    const struct option *row = argument->option ? argument->option : &no_row;
    if (row->group)
        (argument->dialect == DIALECT_GNU ? invocation->last_gnu : invocation->last_cl)[row->group] = argument;
    switch (argument->role) {
    case ROLE_INPUT:
        strings_add(&invocation->inputs, argument->value);
        invocation->is_cuda |= !argument->option && text_ends_any_case(argument->value, ".cu");
        break;
    case ROLE_OUTPUT:
        invocation->output = *argument->value ? argument->value : invocation->output;
        break;
    case ROLE_MODE: /* as with both compilers, the earliest stop wins whatever the order */
        invocation->mode = row->mode > invocation->mode ? row->mode : invocation->mode;
        break;
    case ROLE_LANGUAGE: /* TensorFlow's `-x cuda` stands beside a toolchain's /TP */
        if (argument->dialect != DIALECT_CL || !text_equal(invocation->language, "cuda"))
            invocation->language = language_of(argument);
        break;
    case ROLE_DEFINE:
        if (!invocation->function_macro && argument->dialect == DIALECT_GNU &&
            argument->value[strcspn(argument->value, "(=")] == '(')
            invocation->function_macro = argument;
        break;
    case ROLE_WARNING:
        invocation->quiet = text_equal(argument->words.items[0], "-w") ? argument : invocation->quiet;
        break;
    case ROLE_DEBUG:
        invocation->debugs = !text_among(row->spelling, "-g0 DEBUG:NONE");
        break;
    case ROLE_DEPENDENCY:
        note_dependency(invocation, argument);
        break;
    default:
        break;
    }
}

static void note_library_folder(struct invocation *invocation, const struct argument *argument) {
    if (argument->role == ROLE_LIBRARY_PATH)
        strings_add(&invocation->libraries->callers.paths, argument->value);
    for (size_t i = 0; argument->pieces && i < argument->pieces->count; i++)
        note_library_folder(invocation, &argument->pieces->items[i]);
}

struct arguments invocation_arguments(struct invocation *invocation) {
    return (struct arguments){(struct argument *)invocation->items, invocation->count, invocation->count};
}

void invocation_set(struct invocation *invocation, struct arguments arguments) {
    *invocation = (struct invocation){.name = invocation->name,
                                      .tool = invocation->tool,
                                      .libraries = arena_allocate(sizeof *invocation->libraries),
                                      .items = arguments.items,
                                      .count = arguments.count,
                                      .also_read = invocation->also_read,
                                      .is_for_nvcc = invocation->is_for_nvcc};
    bool writes_makefile = false;
    LIST_FOR_EACH(argument, *invocation) {
        note_library_folder(invocation, argument);
        if (argument->for_linker)
            continue;
        note(invocation, argument);
        writes_makefile |= argument_is(argument, DIALECT_GNU, "-MD") || argument_is(argument, DIALECT_GNU, "-MMD");
    }
    if (invocation->is_for_nvcc && text_equal(invocation->language, "cuda"))
        invocation->language = "c++";
    if (invocation->language)
        invocation->is_cuda = text_equal(invocation->language, "cuda");
    invocation->is_cuda &= invocation_compiles(invocation) && !invocation->is_for_nvcc;
    if (writes_makefile && !invocation->dependency_file && invocation->inputs.count)
        invocation->dependency_file =
            path_with_suffix(invocation->output ? invocation->output : path_name(invocation->inputs.items[0]), ".d");
}

void invocation_append(struct invocation *invocation, struct strings words) {
    if (!words.count)
        return;
    struct arguments all = invocation_arguments(invocation), more = arguments_parse(invocation->name, words);
    LIST_FOR_EACH(argument, more)
        LIST_ADD(&all, *argument);
    invocation_set(invocation, all);
}

void argument_settle(struct argument *argument, struct verdict verdict) {
    argument->ruling = arena_grow(&verdict, sizeof verdict, sizeof verdict);
    argument->option = NULL;
    argument->role = ROLE_PLAIN;
}

struct strings arguments_words(struct arguments arguments) {
    struct strings words = {0};
    LIST_FOR_EACH(argument, arguments)
        strings_extend(&words, argument->words);
    return words;
}

bool argument_is(const struct argument *argument, enum dialect dialect, const char *spelling) {
    return argument->option && argument->dialect == dialect && *argument->option->spelling == *spelling &&
           strcmp(argument->option->spelling, spelling) == 0;
}

static bool counts(const struct invocation *invocation, const struct argument *argument) {
    return !argument->for_linker || invocation->mode == MODE_LINK || argument->role == ROLE_LINKER;
}

const struct argument *invocation_find(const struct invocation *invocation, enum dialect dialect,
                                       const char *spelling) {
    for (size_t i = invocation->count; i-- > 0;)
        if (argument_is(&invocation->items[i], dialect, spelling) && counts(invocation, &invocation->items[i]))
            return &invocation->items[i];
    return NULL;
}

const struct argument *invocation_last(const struct invocation *invocation, enum role role) {
    for (size_t i = invocation->count; i-- > 0;)
        if (invocation->items[i].role == role && counts(invocation, &invocation->items[i]))
            return &invocation->items[i];
    return NULL;
}

const struct argument *invocation_winner(const struct invocation *invocation, enum group group) {
    const struct argument *cl = invocation->last_cl[group], *gnu = invocation->last_gnu[group];
    return !cl || (gnu && gnu > cl) ? gnu : cl;
}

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

static enum mode mode_of(const struct argument *argument) {
    const char *spelling = argument->option->spelling;
    if (text_among(spelling, "c -c"))
        return MODE_COMPILE;
    if (text_among(spelling, "Zs -fsyntax-only"))
        return MODE_SYNTAX;
    return text_equal(spelling, "-S") ? MODE_ASSEMBLY : MODE_PREPROCESS;
}

static const char *language_of(const struct argument *argument) {
    if (argument->dialect == DIALECT_CL)
        return argument_is(argument, DIALECT_CL, "TC") ? "c" : "c++";
    if (text_equal(argument->value, "cu"))
        return "cuda";
    return text_equal(argument->value, "none") ? NULL : argument->value;
}

static void note_dependency(struct invocation *invocation, const struct argument *argument) {
    if (argument->dialect == DIALECT_CL)
        invocation->show_includes = true;
    else if (argument_is(argument, DIALECT_GNU, "-MF"))
        invocation->dependency_file = argument->value;
    else if (*argument->value)
        invocation->dependency_target = argument->value;
}

static void note(struct invocation *invocation, const struct argument *argument) {
    switch (argument->role) {
    case ROLE_INPUT:
        strings_add(&invocation->inputs, argument->value);
        invocation->is_cuda |= !argument->option && text_ends_any_case(argument->value, ".cu");
        break;
    case ROLE_OUTPUT:
        invocation->output = *argument->value ? argument->value : invocation->output;
        break;
    case ROLE_MODE: /* as with both compilers, the earliest stop wins whatever the order */
        invocation->mode = mode_of(argument) > invocation->mode ? mode_of(argument) : invocation->mode;
        break;
    case ROLE_LANGUAGE: /* TensorFlow's `-x cuda` stands beside a toolchain's /TP */
        if (argument->dialect != DIALECT_CL || !text_equal(invocation->language, "cuda"))
            invocation->language = language_of(argument);
        break;
    case ROLE_OPTIMIZE:
        invocation->optimizes = !text_among(argument->option->spelling, "Od -O0 -Og");
        break;
    case ROLE_DEBUG:
        invocation->debugs = !text_among(argument->option->spelling, "-g0 DEBUG:NONE");
        break;
    case ROLE_DEPENDENCY:
        note_dependency(invocation, argument);
        break;
    default:
        break;
    }
}

void invocation_summarize(struct invocation *invocation) {
    *invocation = (struct invocation){.name = invocation->name,
                                      .tool = invocation->tool,
                                      .also_read = invocation->also_read,
                                      .items = invocation->items,
                                      .count = invocation->count,
                                      .capacity = invocation->capacity};
    bool writes_makefile = false;
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->for_linker)
            continue;
        note(invocation, argument);
        writes_makefile |= argument->role == ROLE_DEPENDENCY && text_among(argument->option->spelling, "-MD -MMD");
    }
    if (invocation->language)
        invocation->is_cuda = text_equal(invocation->language, "cuda");
    invocation->is_cuda &= invocation_compiles(invocation);
    if (writes_makefile && !invocation->dependency_file && invocation->inputs.count)
        invocation->dependency_file =
            path_with_suffix(invocation->output ? invocation->output : path_name(invocation->inputs.items[0]), ".d");
}

bool argument_is(const struct argument *argument, enum dialect dialect, const char *spelling) {
    return argument->option && argument->dialect == dialect && *argument->option->spelling == *spelling &&
           strcmp(argument->option->spelling, spelling) == 0;
}

/* What vcwrap.ini dropped or passed has lost its role and its row, so neither search finds it. */
struct argument *invocation_find(const struct invocation *invocation, enum dialect dialect, const char *spelling) {
    for (size_t i = invocation->count; i > 0; i--)
        if (argument_is(&invocation->items[i - 1], dialect, spelling))
            return &invocation->items[i - 1];
    return NULL;
}

struct argument *invocation_last(const struct invocation *invocation, enum role role) {
    for (size_t i = invocation->count; i > 0; i--)
        if (invocation->items[i - 1].role == role)
            return &invocation->items[i - 1];
    return NULL;
}

static void decide(struct argument *argument, enum action action, struct strings output, const char *reason) {
    if (argument->by_setting)
        return;
    argument->action = action;
    argument->output = output;
    argument->reason = reason;
    argument->warns = false;
}

void argument_pass(struct argument *argument) {
    decide(argument, ACTION_PASS, argument->words, NULL);
}

void argument_translate(struct argument *argument, struct strings output, const char *reason) {
    bool same = output.count == argument->words.count;
    for (size_t i = 0; same && i < output.count; i++)
        same = strcmp(output.items[i], argument->words.items[i]) == 0;
    decide(argument, same ? ACTION_PASS : ACTION_TRANSLATE, output, reason);
}

void argument_drop(struct argument *argument, const char *reason) {
    decide(argument, ACTION_DROP, (struct strings){0}, reason);
}

void argument_refuse(struct argument *argument, const char *reason) {
    decide(argument, ACTION_REFUSE, (struct strings){0}, reason);
}

void invocation_add_output(const struct invocation *invocation, struct strings *argv) {
    struct strings linker = {0};
    LIST_FOR_EACH(argument, *invocation)
        strings_extend(invocation->needs_link_marker && argument->for_linker ? &linker : argv, argument->output);
    if (linker.count)
        strings_add(argv, "/link");
    strings_extend(argv, linker);
}

#include "wrappers/backends/llvm/llvm.h"

#include "wrappers/backends/time_macros.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/options/rules.h"
#include "wrappers/options/translate.h"
#include "wrappers/run/includes.h"

#include <string.h>

static void add_reproducible_flags(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct strings *flags) {
    STRINGS_ADD(flags, "-mno-incremental-linker-compatible", "-Wno-builtin-macro-redefined");
    strings_extend(flags, time_macros_for(invocation));
    if (strings_contain(toolchain->lock.compiler_flags, "-gno-codeview-command-line"))
        strings_add(flags, "-gno-codeview-command-line");
    bool has_directory = strings_contain(toolchain->lock.compiler_flags, "-ffile-compilation-dir");
    strings_add(flags, has_directory ? "-ffile-compilation-dir=." : "-fdebug-compilation-dir=.");
    if (!strings_contain(toolchain->lock.compiler_flags, "-ffile-prefix-map"))
        return;
    const char *directory = path_native(os_working_directory());
    if (directory[1]) /* a remote worker runs in "/" */
        strings_add(flags, text_concat(text_concat("-ffile-prefix-map=", directory), "=."));
    char number[] = "0";
    struct strings folders = toolchain_header_folders(toolchain);
    LIST_FOR_EACH(folder, folders) {
        strings_add(flags, strings_join(STRINGS("-ffile-prefix-map=", *folder, "=" LLVM_HEADER_ROOT "/", number), ""));
        *number = (char)(*number == '9' ? 'a' : *number + 1);
    }
}

struct strings llvm_compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags =
        STRINGS("-Wno-unused-command-line-argument", "-Wno-unknown-warning-option", "-Wno-overriding-option",
                "-Wno-deprecated-builtins", "-Wno-ignored-optimization-argument");
    const char *case_file = path_join(toolchain->local_directory, LLVM_CASE_FILE);
    if (!OS_IS_WINDOWS && file_exists(case_file))
        STRINGS_ADD(&flags, "-ivfsoverlay", case_file, "-Wno-nonportable-system-include-path");
    if (toolchain_is_reproducible(toolchain))
        add_reproducible_flags(toolchain, invocation, &flags);
    return flags;
}

struct strings llvm_linker_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = {0};
    if (!toolchain_is_reproducible(toolchain))
        return flags;
    strings_add(&flags, "/Brepro");
    if (invocation->debugs)
        STRINGS_ADD(&flags, "/PDBALTPATH:%_PDB%", "/PDBSOURCEPATH:" LLVM_SOURCE_ROOT);
    return flags;
}

void llvm_adjust(struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_DEPENDENCY || argument_is(argument, DIALECT_CL, "out"))
            argument_drop(argument, argument->option->note);
        else if (argument->role == ROLE_DEBUG && argument->dialect == DIALECT_LINK &&
                 text_equal_any_case(argument->value, "FASTLINK") && argument->action == ACTION_PASS)
            argument_translate(argument, STRINGS("/DEBUG:FULL"), "lld writes only full PDBs");
        else if (argument->role == ROLE_INPUT && invocation_compiles(invocation) && invocation->mode != MODE_LINK &&
                 !invocation->is_cuda && !invocation_language_of(invocation, argument))
            argument_drop(argument, "it is no source file, and nothing is linked");
    }
}

/* cl ignores a standard of the other language, so BUILD files give one to C and C++ alike. clang would stop. */
static bool is_other_standard(const struct argument *argument, const char *language) {
    if (argument->role != ROLE_STANDARD)
        return false;
    return (strstr(argument->words.items[0], "++") != NULL) != (strstr(language, "++") != NULL);
}

static bool is_written_per_source(const struct argument *argument) {
    return argument->for_linker || argument->role == ROLE_INPUT || argument->role == ROLE_OUTPUT ||
           argument->role == ROLE_LANGUAGE || argument->role == ROLE_LINKER ||
           argument_is(argument, DIALECT_CL, "Fe") || argument_is(argument, DIALECT_CL, "Fe:");
}

/* `given` may be missing, name a directory, or lack its suffix. */
static const char *output_for(const char *given, const char *source, const char *suffix) {
    const char *usual = path_with_suffix(path_name(source), suffix);
    if (!given || !*given)
        return usual;
    char last = given[strlen(given) - 1];
    if (last == '/' || last == '\\')
        return path_join(text_copy(given, strlen(given) - 1), usual);
    return *path_suffix(given) || os_stat(given).kind == OS_OTHER ? given : text_concat(given, suffix);
}

static const char *value_of(const struct invocation *invocation, const char *spelling) {
    const struct argument *joined = invocation_find(invocation, DIALECT_CL, spelling);
    const struct argument *found =
        joined ? joined : invocation_find(invocation, DIALECT_CL, text_concat(spelling, ":"));
    return found ? found->value : NULL;
}

static const char *gnu_output(const struct invocation *invocation) {
    const struct argument *output = invocation_last(invocation, ROLE_OUTPUT);
    return output && output->dialect == DIALECT_GNU ? output->value : NULL;
}

static const char *compile_output(const struct invocation *invocation, const char *source, struct plan *plan) {
    const char *named = gnu_output(invocation);
    switch (invocation->mode) {
    case MODE_SYNTAX:
        return NULL;
    case MODE_PREPROCESS:
        return !named && invocation_find(invocation, DIALECT_CL, "P")
                   ? output_for(value_of(invocation, "Fi"), source, ".i")
                   : named;
    case MODE_ASSEMBLY:
        return named ? named : output_for(NULL, source, ".s");
    case MODE_LINK:
        if (invocation->tool == TOOL_CC)
            return text_format("%s/%zu.o", plan_temporary(plan), plan->count);
        return output_for(named ? NULL : invocation->output, source, ".obj");
    default:
        return named ? named : output_for(invocation->output, source, invocation->tool == TOOL_CC ? ".o" : ".obj");
    }
}

static struct strings compiler_command(const struct llvm_driver *driver, const struct toolchain *toolchain,
                                       const struct invocation *invocation, const char *language) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, driver->planner->compiler_flags(toolchain, invocation));
    LIST_FOR_EACH(argument, *invocation)
        if (!is_written_per_source(argument) && !is_other_standard(argument, language))
            strings_extend(&argv, argument->output);
    return argv;
}

static const char *plan_source(const struct llvm_driver *driver, const struct toolchain *toolchain,
                               const struct invocation *invocation, const struct argument *input, struct plan *plan) {
    struct llvm_compile compile = {invocation_language_of(invocation, input), input->value,
                                   compile_output(invocation, input->value, plan), NULL};
    struct step *step =
        plan_add(plan, compiler_command(driver, toolchain, invocation, compile.language), driver->response);
    step->fixed = 1; /* --driver-mode decides how clang reads a response file */
    if (includes_wanted(invocation) && !text_among(compile.language, "assembler cpp-output c++-cpp-output")) {
        compile.makefile = includes_through_makefile(toolchain, invocation, plan, step);
        if (compile.output && invocation->inputs.count == 1)
            strings_add(&plan->outputs, compile.output);
    }
    strings_extend(&step->argv, driver->compile_arguments(invocation, &compile));
    return compile.output;
}

/* What cl's own options mean for the link that it starts. */
static struct strings implied_link_words(const struct invocation *invocation) {
    bool dll = invocation_find(invocation, DIALECT_CL, "LD") || invocation_find(invocation, DIALECT_CL, "LDd");
    const char *output = gnu_output(invocation);
    if (!output && invocation->tool == TOOL_CC)
        output = "a.exe";
    if (!output)
        output = output_for(value_of(invocation, "Fe"), invocation->inputs.items[0], dll ? ".dll" : ".exe");
    struct strings words = STRINGS(text_concat("/OUT:", output));
    const struct argument *runtime = invocation_last(invocation, ROLE_RUNTIME);
    if (dll)
        strings_add(&words, "/DLL");
    if (invocation->debugs)
        strings_add(&words, "/DEBUG");
    if (runtime && text_after(runtime->option->spelling, "MD"))
        strings_add(&words,
                    text_ends(runtime->option->spelling, "d") ? "/DEFAULTLIB:msvcrtd.lib" : "/DEFAULTLIB:msvcrt.lib");
    return words;
}

struct link {
    const struct llvm_driver *driver;
    const struct toolchain *toolchain;
    const struct invocation *invocation;
};

static void complete_link(struct plan *plan, struct step *step) {
    (void)plan;
    const struct link *link = step->context;
    link->driver->complete_link(link->toolchain, link->invocation, &step->argv);
}

static void plan_link(const struct llvm_driver *driver, const struct toolchain *toolchain,
                      struct invocation *invocation, struct plan *plan) {
    struct step step = driver->link_step(toolchain, invocation);
    struct link *link = arena_allocate(sizeof *link);
    *link = (struct link){driver, toolchain, invocation};
    step.context = link;
    step.before = complete_link;
    LIST_ADD(plan, step);
}

static void plan_own_link(const struct llvm_driver *driver, const struct toolchain *toolchain, struct strings words,
                          struct plan *plan) {
    struct invocation *link = arena_allocate(sizeof *link);
    *link = invocation_parse("link", words);
    rules_apply(&toolchain->settings, link);
    translate_arguments(link, driver->planner->dialect, true);
    driver->planner->adjust(toolchain, link);
    if (!plan->rehearsal)
        translate_check_refusals(link);
    plan_link(driver, toolchain, link, plan);
}

static void plan_compiler(const struct llvm_driver *driver, const struct toolchain *toolchain,
                          struct invocation *invocation, struct plan *plan) {
    struct strings link_words = {0};
    size_t sources = 0;
    LIST_FOR_EACH(argument, *invocation) {
        bool is_input = argument->role == ROLE_INPUT;
        if (is_input && invocation_language_of(invocation, argument)) {
            strings_add(&link_words, plan_source(driver, toolchain, invocation, argument, plan));
            sources++;
        } else if ((is_input || argument->for_linker) && (is_input || argument->dialect != DIALECT_CL) &&
                   !argument->by_setting) {
            strings_extend(&link_words, argument->words);
        }
    }
    if (sources > 1 && invocation->mode == MODE_COMPILE && invocation->output &&
        text_equal(link_words.items[0], link_words.items[1]))
        fail_usage("%s cannot hold the objects of %zu sources; name a directory, with a slash at its end",
                   invocation->output, sources);
    if (invocation->mode == MODE_LINK && invocation->inputs.count) {
        struct strings words = implied_link_words(invocation);
        strings_extend(&words, link_words);
        plan_own_link(driver, toolchain, words, plan);
    } else if (!sources && invocation->mode != MODE_LINK) {
        fail_usage("%s was given no source file that it knows; name one, or its language with /TC or /TP",
                   invocation->name);
    } else if (!sources) { /* a question, such as --version */
        struct strings argv = compiler_command(driver, toolchain, invocation, "c++");
        if (!invocation->count)
            strings_add(&argv, "--version");
        plan_add(plan, argv, RESPONSE_NONE);
    }
}

/* Bazel sends every assembler source to ml64, and clang assembles those in GNU syntax. */
static bool retarget_gnu_assembler(const struct llvm_driver *driver, const struct toolchain *toolchain,
                                   struct invocation *invocation) {
    if (invocation->tool != TOOL_ML || !invocation->inputs.count ||
        !text_ends_any_case(invocation->inputs.items[0], ".s"))
        return false;
    struct strings words = {0};
    LIST_FOR_EACH(argument, *invocation)
        if (!argument->by_setting || argument->output.count)
            strings_extend(&words, argument->words);
    *invocation = invocation_parse("cl", words);
    translate_arguments(invocation, driver->planner->dialect, true);
    driver->planner->adjust(toolchain, invocation);
    return true;
}

void llvm_plan(const struct llvm_driver *driver, const struct toolchain *toolchain, struct invocation *invocation,
               struct plan *plan) {
    if (invocation_compiles(invocation) || retarget_gnu_assembler(driver, toolchain, invocation))
        plan_compiler(driver, toolchain, invocation, plan);
    else if (invocation->tool == TOOL_LINK)
        plan_link(driver, toolchain, invocation, plan);
    else
        llvm_plan_tool(toolchain, invocation, plan);
}

#include "wrappers/backends/llvm/llvm.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/link.h"
#include "wrappers/backends/llvm/outputs.h"
#include "wrappers/options/translate.h"
#include "wrappers/run/includes.h"

#include <string.h>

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

/* cl looks for a forced header as the source's own #include would. clang starts in the working directory. */
static struct strings output_for_source(const struct argument *argument, const char *source) {
    if (!source || !argument_is(argument, DIALECT_CL, "FI") ||
        !text_equal(argument->output.items ? argument->output.items[0] : NULL, "-include"))
        return argument->output;
    const char *beside = path_join(path_parent(source), argument->value);
    return path_name(source) != source && file_exists(beside) ? STRINGS("-include", beside) : argument->output;
}

static struct strings compiler_command(const struct llvm_driver *driver, const struct toolchain *toolchain,
                                       const struct invocation *invocation, const struct llvm_compile *compile) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, driver->planner->compiler_flags(toolchain, invocation));
    LIST_FOR_EACH(argument, *invocation)
        if (!is_written_per_source(argument) && !is_other_standard(argument, compile->language))
            strings_extend(&argv, output_for_source(argument, compile->source));
    return argv;
}

/* The GNU driver writes an object or assembly, never both. */
static void plan_listing(const struct llvm_driver *driver, const struct toolchain *toolchain,
                         const struct invocation *invocation, struct llvm_compile compile, struct plan *plan) {
    const char *given = outputs_value_of(invocation, "Fa");
    if (driver->planner->dialect != DIALECT_GNU || invocation->mode > MODE_COMPILE ||
        (!given && !outputs_value_of(invocation, "FA")))
        return;
    compile.output = outputs_name(given, compile.source, ".asm");
    struct strings argv = compiler_command(driver, toolchain, invocation, &compile);
    STRINGS_ADD(&argv, "-w", "-S", "-mllvm", "--x86-asm-syntax=intel");
    strings_extend(&argv, driver->compile_arguments(invocation, &compile));
    plan_add(plan, argv, driver->response)->fixed = 1;
}

static const char *plan_source(const struct llvm_driver *driver, const struct toolchain *toolchain,
                               const struct invocation *invocation, const struct argument *input, struct plan *plan) {
    struct llvm_compile compile = {invocation_language_of(invocation, input), input->value,
                                   outputs_of_compile(invocation, input->value, plan), NULL};
    plan_listing(driver, toolchain, invocation, compile, plan);
    struct step *step = plan_add(plan, compiler_command(driver, toolchain, invocation, &compile), driver->response);
    step->fixed = 1; /* --driver-mode decides how clang reads a response file */
    if (includes_wanted(invocation) && !text_among(compile.language, "assembler cpp-output c++-cpp-output")) {
        compile.makefile = includes_through_makefile(toolchain, invocation, plan, step);
        if (compile.output && invocation->inputs.count == 1)
            strings_add(&plan->outputs, compile.output);
    }
    strings_extend(&step->argv, driver->compile_arguments(invocation, &compile));
    return compile.output;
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
        LIST_FOR_EACH(argument, *invocation) /* the wrapper that links gives its own warnings */
            argument->warns &= !sources || !argument->for_linker;
        llvm_plan_implied_link(driver, toolchain, invocation, link_words, plan);
    } else if (!sources && invocation->mode != MODE_LINK) {
        fail_usage("%s was given no source file that it knows; name one, or its language with /TC or /TP",
                   invocation->name);
    } else if (!sources) { /* a question, such as --version */
        struct strings argv =
            compiler_command(driver, toolchain, invocation, &(struct llvm_compile){.language = "c++"});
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
        driver->plan_link(toolchain, invocation, plan);
    else
        llvm_plan_tool(toolchain, invocation, plan);
}

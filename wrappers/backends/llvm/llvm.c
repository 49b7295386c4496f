#include "wrappers/backends/llvm/llvm.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/masm.h"
#include "wrappers/options/outputs.h"
#include "wrappers/run/includes.h"

#include <string.h>

/* Bazel sends every assembler source to ml64, and clang assembles those in GNU syntax. */
static void read_as_compile(struct invocation *invocation) {
    struct strings words = {0};
    LIST_FOR_EACH(argument, *invocation)
        strings_extend(&words, argument->ruling ? argument->ruling->words : argument->words);
    *invocation = invocation_parse("cl", words);
}

void llvm_read(const struct toolchain *toolchain, struct invocation *invocation) {
    if (invocation->tool == TOOL_ML && invocation->inputs.count &&
        text_ends_any_case(*invocation->inputs.items, ".s") && !masm_takes(toolchain, invocation))
        read_as_compile(invocation);
    if (policy_translates(toolchain))
        cl_meaning_split_lists(invocation);
}

/* Triples differ in their vendor, and in how they spell the processor and MinGW. */
static bool is_own_target(const struct toolchain *toolchain, const struct argument *argument) {
    const struct target *target = toolchain->settings.target;
    bool is_x86 = text_after(target->triple, "i686") != NULL;
    if (argument->role == ROLE_MACHINE)
        return text_equal(argument->words.items[0], "-m32") == is_x86;
    const char *triple = text_replace(text_replace(argument->value, "amd64", "x86_64"), "arm64", "aarch64");
    const char *processor = text_copy(target->triple, strcspn(target->triple, "-") + 1);
    return (text_after(triple, processor) || (is_x86 && text_matches(triple, "i*86-*"))) &&
           text_matches_any(triple, toolchain->settings.backend->abi == ABI_MSVC ? "*-windows-msvc* *-windows *-win32"
                                                                                 : "*-windows-gnu *-mingw32");
}

static bool names_a_target(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU && argument->option &&
           text_among(argument->option->spelling, "--target -target -m32 -m64");
}

struct verdict llvm_verdict(const struct judge *judge, const struct argument *argument) {
    const struct invocation *invocation = judge->invocation;
    const struct option *row = argument->option;
    if (argument->for_linker && invocation->mode != MODE_LINK)
        return translate_argument(judge, argument);
    if (row && (argument->role == ROLE_DEPENDENCY || argument_is(argument, DIALECT_CL, "out")))
        return verdict_drop(row->note);
    if (names_a_target(argument))
        return is_own_target(judge->toolchain, argument)
                   ? verdict_drop("it is the toolchain's own target")
                   : verdict_refuse("the toolchain has another target; run `vcwrap init` with --target");
    const struct argument *last =
        row && row->group <= GROUP_C && argument->dialect == DIALECT_CL ? invocation->last_cl[row->group] : NULL;
    if (last && last != argument && !argument->is_produced)
        return verdict_drop(text_format("the later %s overrides it", last->words.items[0]));
    bool compiles = invocation_compiles(invocation);
    if (argument->role == ROLE_INPUT && compiles && invocation->mode != MODE_LINK && !invocation->is_cuda &&
        !invocation_language_of(invocation, argument))
        return verdict_drop("it is no source file, and nothing is linked");
    if (invocation->tool == TOOL_LINK && invocation_find(invocation, DIALECT_LINK, "MANIFESTINPUT:") &&
        (argument_is(argument, DIALECT_LINK, "MANIFESTINPUT:") || argument_is(argument, DIALECT_LINK, "MANIFESTUAC")))
        return verdict_drop(MANIFESTS_ARE_MERGED);
    struct verdict verdict = translate_argument(judge, argument);
    if (!compiles && invocation->tool != TOOL_LINK)
        return llvm_tool_verdict(invocation, argument, verdict);
    verdict = planner_of(judge->toolchain)->driver->verdict(judge, argument, verdict);
    if (argument->for_linker) /* the wrapper that links after a compile gives its own warnings */
        verdict.warns = verdict.warns && !invocation_has_source(invocation, NULL);
    else if ((argument->role == ROLE_UNKNOWN || verdict.warns) &&
             invocation_find(invocation, DIALECT_CL, "options:strict"))
        return verdict_refuse("it is an unknown option, and /options:strict makes that an error");
    return verdict;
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

/* cl looks for a forced header as the source's own #include would. clang starts in the working directory. */
static struct strings output_for_source(const struct argument *argument, const char *source) {
    if (!source || !argument_is(argument, DIALECT_CL, "FI") || !text_equal(argument->words.items[0], "-include"))
        return argument->words;
    const char *beside = path_join(path_parent(source), argument->value);
    return path_name(source) != source && file_exists(beside) ? STRINGS("-include", beside) : argument->words;
}

static struct strings compiler_command(const struct toolchain *toolchain, const struct invocation *invocation,
                                       const struct llvm_compile *compile) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, planner_of(toolchain)->compiler_flags(toolchain, invocation));
    LIST_FOR_EACH(argument, invocation->sent)
        if (!is_written_per_source(argument) &&
            !is_other_standard(&invocation->items[argument->origin], compile->language))
            strings_extend(&argv, output_for_source(argument, compile->source));
    return argv;
}

/* The GNU driver writes an object or assembly, never both. */
static void plan_listing(const struct toolchain *toolchain, const struct invocation *invocation,
                         struct llvm_compile compile, struct plan *plan) {
    const char *given = outputs_value_of(invocation, "Fa");
    if (planner_of(toolchain)->dialect != DIALECT_GNU || invocation->mode > MODE_COMPILE ||
        (!given && !outputs_value_of(invocation, "FA")))
        return;
    compile.output = outputs_name(given, compile.source, ".asm");
    struct strings argv = compiler_command(toolchain, invocation, &compile);
    STRINGS_ADD(&argv, "-w", "-S", "-mllvm", "--x86-asm-syntax=intel");
    strings_extend(&argv, planner_of(toolchain)->driver->compile_arguments(invocation, &compile));
    plan_add(plan, argv, RESPONSE_GNU)->fixed = 1;
}

static const char *plan_source(const struct toolchain *toolchain, const struct invocation *invocation,
                               const struct argument *input, struct plan *plan) {
    bool is_temporary = invocation->mode == MODE_LINK && invocation->tool == TOOL_CC;
    const char *output = is_temporary ? text_format("%s/%zu.o", plan_temporary(plan), plan->count)
                                      : outputs_of_compile(invocation, input->value);
    struct llvm_compile compile = {invocation_language_of(invocation, input), input->value, output, NULL};
    plan_listing(toolchain, invocation, compile, plan);
    enum response_style response = planner_of(toolchain)->dialect == DIALECT_CL ? RESPONSE_WINDOWS : RESPONSE_GNU;
    struct step *step = plan_add(plan, compiler_command(toolchain, invocation, &compile), response);
    if (is_temporary && planner_of(toolchain)->dialect == DIALECT_CL &&
        text_compare_versions(toolchain->lock.clang, "14") >= 0) /* or the temporary name would be recorded */
        STRINGS_ADD(&step->argv, "-Xclang", text_concat("-object-file-name=", outputs_name(NULL, input->value, ".o")));
    step->fixed = 1; /* --driver-mode decides how clang reads a response file */
    if (includes_wanted(invocation) && !text_among(compile.language, INCLUDES_NOT_PREPROCESSED)) {
        compile.makefile = includes_through_makefile(toolchain, invocation, plan, step);
        if (compile.output && invocation->inputs.count == 1)
            strings_add(&plan->outputs, compile.output);
    }
    strings_extend(&step->argv, planner_of(toolchain)->driver->compile_arguments(invocation, &compile));
    return compile.output;
}

static void plan_compiler(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    struct strings link_words = {0};
    size_t sources = 0;
    LIST_FOR_EACH(argument, *invocation) {
        bool is_input = argument->role == ROLE_INPUT;
        if (invocation_language_of(invocation, argument)) {
            strings_add(&link_words, plan_source(toolchain, invocation, argument, plan));
            sources++;
        } else if (is_input || (argument->for_linker && argument->dialect != DIALECT_CL)) {
            strings_extend(&link_words, argument->ruling ? argument->ruling->words : argument->words);
        }
    }
    if (sources > 1 && invocation->mode == MODE_COMPILE && invocation->output &&
        text_equal(link_words.items[0], link_words.items[1]))
        fail_usage("%s cannot hold the objects of %zu sources; name a directory, with a slash at its end",
                   invocation->output, sources);
    if (invocation->mode == MODE_LINK && invocation->inputs.count) {
        llvm_plan_implied_link(toolchain, invocation, link_words, plan);
    } else if (!sources && invocation->mode != MODE_LINK) {
        fail_usage("%s was given no source file that it knows; name one, or its language with /TC or /TP",
                   invocation->name);
    } else if (!sources) { /* a question, such as --version */
        struct strings argv = compiler_command(toolchain, invocation, &(struct llvm_compile){.language = "c++"});
        if (!invocation->count)
            strings_add(&argv, "--version");
        plan_add(plan, argv, RESPONSE_NONE);
    }
}

void llvm_plan(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    if (invocation_compiles(invocation))
        plan_compiler(toolchain, invocation, plan);
    else if (invocation->tool == TOOL_LINK)
        planner_of(toolchain)->driver->plan_link(toolchain, invocation, plan);
    else
        llvm_plan_tool(toolchain, invocation, plan);
}

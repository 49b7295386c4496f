/* The clang-cl back end: LLVM's tools in Microsoft's dialect, with Microsoft's headers and libraries. */
#include "wrappers/backends/llvm/libraries.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"

#include <string.h>

/* clang-cl reads GNU's -D and -W as they are, and takes any other after /clang:. */
static struct strings as_gnu(struct strings words) {
    struct strings wrapped = strings_from(words.items, words.count);
    LIST_FOR_EACH(word, wrapped)
        if (!text_after(*word, "-D") && !text_after(*word, "-Wno-"))
            *word = text_concat("/clang:", *word);
    return wrapped;
}

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags =
        STRINGS("--driver-mode=cl", text_concat("--target=", toolchain->settings.target->triple), "/X");
    unsigned version = toolchain->lock.msc_ver;
    if (version)
        strings_add(&flags, text_format("-fms-compatibility-version=%u.%02u", version / 100, version % 100));
    /* As system folders, CUDA's would come after the unpatched ones that nvcc names. */
    strings_add_each(&flags, "/I", planner_cuda_includes(toolchain, invocation));
    if (!invocation_find(invocation, DIALECT_CL, "X"))
        strings_add_each(&flags, "/imsvc", toolchain->local.include);
    strings_extend(&flags, as_gnu(llvm_compiler_flags(toolchain, invocation)));
    return flags;
}

static struct strings compile_arguments(const struct invocation *invocation, const struct llvm_compile *compile) {
    struct strings words = invocation->mode == MODE_LINK ? STRINGS("/c") : (struct strings){0};
    if (compile->makefile)
        strings_extend(&words, as_gnu(STRINGS("-MD", text_concat("-MF", compile->makefile))));
    if (compile->output && invocation->mode == MODE_PREPROCESS)
        STRINGS_ADD(&words, "/P", text_concat("/Fi", compile->output));
    else if (compile->output)
        strings_add(&words, text_concat(invocation->mode == MODE_ASSEMBLY ? "/clang:-o" : "/Fo", compile->output));
    if (text_among(compile->language, "c c++"))
        strings_add(&words, text_equal(compile->language, "c") ? "/TC" : "/TP");
    STRINGS_ADD(&words, "--", compile->source); /* or /Users/a.c would be /U */
    return words;
}

/* The tables aim at cl, which lacks what clang has: clang gets such a GNU option itself. */
static bool is_better_as_it_is(const struct argument *argument) {
    switch (argument->role) {
    case ROLE_MACHINE:
        return !text_among(argument->words.items[0], "-mavx -mavx2 -m32 -m64") || argument->action == ACTION_DROP;
    case ROLE_WARNING:
        return !text_among(argument->words.items[0], "-w -Wall -Werror");
    case ROLE_PLAIN:
    case ROLE_MODE:
        return argument->action != ACTION_TRANSLATE &&
               !text_among(argument->option->spelling, "--target -target --version -v -###");
    default:
        return false;
    }
}

static void resolve_library(const struct toolchain *toolchain, const struct invocation *invocation,
                            struct argument *argument, const char *name) {
    struct library library = libraries_find(toolchain, invocation, name);
    if (library.path && !library.is_system && argument->output.count == 1 && !text_equal(path_name(library.path), name))
        argument_translate(argument, STRINGS(text_replace(argument->output.items[0], name, library.path)), NULL);
}

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    llvm_adjust(invocation);
    LIST_FOR_EACH(argument, *invocation) {
        const char *library = invocation->tool == TOOL_LINK ? libraries_name_in(argument) : NULL;
        if (library)
            resolve_library(toolchain, invocation, argument, library);
        if (!invocation_compiles(invocation) || argument->for_linker || !argument->option)
            continue;
        if (argument->dialect == DIALECT_GNU && is_better_as_it_is(argument))
            argument_translate(argument, as_gnu(argument->words), NULL);
        else if (argument->action == ACTION_PASS && argument->role >= ROLE_INCLUDE &&
                 argument->role <= ROLE_FORCED_INCLUDE &&
                 !text_ends(argument->words.items[argument->words.count - 1], argument->value))
            argument_translate(argument, STRINGS(text_format("/%s%s", argument->option->spelling, argument->value)),
                               "this host's paths have forward slashes");
    }
}

static struct step link_step(const struct toolchain *toolchain, struct invocation *invocation) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_LINKER));
    strings_extend(&argv, llvm_linker_flags(toolchain, invocation));
    invocation_add_output(invocation, &argv);
    const char *libraries = text_concat("LIB=", strings_join(toolchain->local.library, ";"));
    return (struct step){.argv = argv, .environment = STRINGS(libraries), .response = RESPONSE_WINDOWS};
}

static void complete_link(const struct toolchain *toolchain, const struct invocation *invocation,
                          struct strings *argv) {
    libraries_add_aliases(toolchain, invocation, "/LIBPATH:", argv);
}

static void plan(const struct toolchain *toolchain, struct invocation *invocation, struct plan *result) {
    static const struct llvm_driver driver = {&clang_cl_planner, RESPONSE_WINDOWS, compile_arguments, link_step,
                                              complete_link};
    llvm_plan(&driver, toolchain, invocation, result);
}

const struct planner clang_cl_planner = {DIALECT_CL, adjust, compiler_flags, plan};

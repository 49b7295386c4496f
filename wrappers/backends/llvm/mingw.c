/* The mingw back end: clang's GNU driver and lld, with MinGW-w64's headers and libraries. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/run/includes.h"

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = STRINGS(MINGW_TARGET);
    /* Code written for cl counts on its extensions, and on its never assuming strict aliasing. */
    if (policy_translates(toolchain))
        STRINGS_ADD(&flags, "-fms-extensions", "-fno-strict-aliasing");
    strings_add(&flags, "-nostdlibinc");
    /* MinGW's <intrin.h> includes a header that clang would warn of. */
    strings_add(&flags, "-D_CLANG_DISABLE_CRT_DEPRECATION_WARNINGS");
    if (invocation_find(invocation, DIALECT_CL, "LDd"))
        strings_add(&flags, "-D_DEBUG");
    strings_add_each(&flags, "-I", planner_cuda_includes(toolchain, invocation));
    const char *fixed = path_join(toolchain->local_directory, FIXED_HEADERS);
    if (!invocation_find(invocation, DIALECT_CL, "X") && !invocation_find(invocation, DIALECT_GNU, "-nostdinc")) {
        STRINGS_ADD(&flags, "-stdlib++-isystem", fixed);
        strings_add_each(&flags, "-stdlib++-isystem", toolchain->local.cxx_include);
        strings_add_each(&flags, "-idirafter", toolchain->local.include);
        strings_extend(&flags, llvm_any_case_flags(toolchain, "-idirafter")); /* last, because of #include_next */
    }
    strings_extend(&flags, llvm_compiler_flags(toolchain, invocation));
    if (toolchain_is_reproducible(toolchain) && strings_contain(toolchain->lock.compiler_flags, "-ffile-prefix-map"))
        strings_add(&flags, strings_join(STRINGS("-ffile-prefix-map=", fixed, "=" LLVM_HEADER_ROOT "/vcwrap"), ""));
    bool links_cpp = policy_is_driver(toolchain, invocation->name) && text_ends(invocation->name, "++");
    struct strings all = STRINGS(links_cpp ? "--driver-mode=g++" : "--driver-mode=gcc");
    llvm_add_own_flags(toolchain, &all, flags);
    return all;
}

static bool has_cpp_standard(const struct invocation *invocation) {
    LIST_FOR_EACH(argument, invocation->sent)
        LIST_FOR_EACH(word, argument->words)
            if (text_matches(*word, "-std=*++*"))
                return true;
    return false;
}

static struct strings compile_arguments(const struct invocation *invocation, const struct llvm_compile *compile) {
    struct strings words = invocation->mode == MODE_LINK ? STRINGS("-c") : (struct strings){0};
    if (compile->makefile)
        STRINGS_ADD(&words, "-MD", "-MF", compile->makefile);
    if (compile->output)
        STRINGS_ADD(&words, "-o", compile->output);
    /* As for cl. Under C++17, `using namespace std` makes the `byte` of <windows.h> ambiguous. */
    if (invocation->tool == TOOL_CL && text_equal(compile->language, "c++") && !has_cpp_standard(invocation))
        strings_add(&words, "-std=gnu++14");
    /* A -std takes back an earlier -ftrigraphs. */
    const struct argument *trigraphs = invocation_find(invocation, DIALECT_CL, "Zc:trigraphs");
    const struct argument *no_trigraphs = invocation_find(invocation, DIALECT_CL, "Zc:trigraphs-");
    if (trigraphs && (!no_trigraphs || no_trigraphs < trigraphs))
        strings_extend(&words, verdict_on(invocation, trigraphs)->words);
    STRINGS_ADD(&words, "-x", compile->language, compile->source);
    return words;
}

static struct verdict own_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual) {
    if (judge->invocation->tool == TOOL_LINK)
        return mingw_link_verdict(judge, argument, usual);
    /* No member needs more than 8 but a vector or one with alignas, and cl packs neither. */
    if (argument_is(argument, DIALECT_CL, "Zp") && text_among(argument->value, "8 16"))
        return verdict_translate(argument, STRINGS("-fpack-struct=0"), "structures are laid out so by default");
    bool has_own_meaning = argument->role == ROLE_PLAIN || argument->role == ROLE_WARNING;
    return has_own_meaning && argument->dialect == DIALECT_CL && *argument->words.items[argument->words.count - 1]
               ? cl_meaning_verdict(judge->invocation, argument)
               : usual;
}

static const struct llvm_driver driver = {own_verdict, compile_arguments, mingw_plan_link};

static struct strings driver_link_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags =
        STRINGS("-fuse-ld=lld", text_concat("--ld-path=", toolchain_tool(toolchain, PROGRAM_LINKER)));
    LIST_FOR_EACH(directory, toolchain->local.library) /* -B picks the start-up objects of the same thread model */
        STRINGS_ADD(&flags, text_concat("-L", *directory), text_concat("-B", *directory));
    if (!invocation->inputs.count) /* a question, and any word for the linker would make it a link */
        return flags;
    strings_add(&flags, "-pthread"); /* as MinGW's own gcc does */
    struct strings own = llvm_linker_flags(toolchain, invocation);
    LIST_FOR_EACH(flag, own)
        STRINGS_ADD(&flags, "-Xlinker", text_concat("-Xlink=", *flag));
    return flags;
}

static void plan(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *result) {
    if (!policy_is_driver(toolchain, invocation->name)) {
        llvm_plan(toolchain, invocation, result);
        return;
    }
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_COMPILER));
    strings_extend(&argv, compiler_flags(toolchain, invocation));
    strings_extend(&argv, arguments_words(invocation->sent));
    if (invocation->mode == MODE_LINK) /* last, so that the caller's -L comes first */
        llvm_add_own_flags(toolchain, &argv, driver_link_flags(toolchain, invocation));
    struct step *step = plan_add(result, argv, RESPONSE_GNU);
    step->fixed = 1;
    includes_after_driver(toolchain, invocation, step);
}

const struct planner mingw_planner = {DIALECT_GNU, llvm_verdict, compiler_flags, plan, llvm_read, &driver};

/* The mingw back end: clang's GNU driver and lld, with MinGW-w64's headers and libraries. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/llvm/llvm.h"
#include "wrappers/backends/llvm/mingw_link.h"

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    /* Code written for cl counts on its extensions, and on its never assuming strict aliasing. */
    struct strings flags =
        STRINGS("--driver-mode=gcc", MINGW_TARGET, "-fms-extensions", "-fno-strict-aliasing", "-nostdlibinc");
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
    }
    strings_extend(&flags, llvm_compiler_flags(toolchain, invocation));
    if (toolchain_is_reproducible(toolchain) && strings_contain(toolchain->lock.compiler_flags, "-ffile-prefix-map"))
        strings_add(&flags, strings_join(STRINGS("-ffile-prefix-map=", fixed, "=" LLVM_HEADER_ROOT "/vcwrap"), ""));
    return flags;
}

static bool has_cpp_standard(const struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation)
        LIST_FOR_EACH(word, argument->output)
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
        strings_extend(&words, trigraphs->output);
    STRINGS_ADD(&words, "-x", compile->language, compile->source);
    return words;
}

static void adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    cl_meaning_split_lists(invocation, DIALECT_GNU);
    if (invocation->tool == TOOL_LINK)
        mingw_adjust_link(toolchain, invocation);
    else if (invocation_compiles(invocation))
        LIST_FOR_EACH(argument, *invocation)
            cl_meaning_refine(invocation, argument);
    llvm_adjust(toolchain, invocation);
}

static void plan(const struct toolchain *toolchain, struct invocation *invocation, struct plan *result) {
    static const struct llvm_driver driver = {&mingw_planner, RESPONSE_GNU, compile_arguments, mingw_plan_link};
    llvm_plan(&driver, toolchain, invocation, result);
}

const struct planner mingw_planner = {DIALECT_GNU, adjust, compiler_flags, plan};

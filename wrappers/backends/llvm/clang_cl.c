/* The clang-cl back end: LLVM's tools in Microsoft's dialect, with Microsoft's headers and libraries. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/libraries.h"
#include "wrappers/backends/llvm/clang_cl_options.h"
#include "wrappers/backends/llvm/llvm.h"

static struct strings compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct strings flags = STRINGS(text_concat("--target=", toolchain->settings.target->triple), "/X");
    unsigned version = toolchain->lock.msc_ver;
    if (version)
        strings_add(&flags, text_format("-fms-compatibility-version=%u.%02u", version / 100, version % 100));
    /* As system folders, CUDA's would come after the unpatched ones that nvcc names. */
    strings_add_each(&flags, "/I", planner_cuda_includes(toolchain, invocation));
    if (!invocation_find(invocation, DIALECT_CL, "X") && !invocation_find(invocation, DIALECT_GNU, "-nostdinc")) {
        strings_extend(&flags, llvm_any_case_flags(toolchain, "/imsvc"));
        strings_add_each(&flags, "/imsvc", toolchain->local.include);
    }
    if (toolchain->settings.target ==
        TARGET_X64) /* Windows needs it, and without it wide atomics would need a library */
        strings_add(&flags, "/clang:-mcx16");
    strings_extend(&flags, clang_cl_from_gnu(llvm_compiler_flags(toolchain, invocation)));
    if (invocation_find(invocation, DIALECT_CL, "LDd"))
        strings_add(&flags, "/LDd");
    if (invocation->tool == TOOL_CC)
        strings_add(&flags, "-Werror=unknown-argument");
    if (invocation->tool == TOOL_CC || invocation_find(invocation, DIALECT_GNU, "-Wall")) /* gcc takes strcpy */
        STRINGS_ADD(&flags, "/D_CRT_SECURE_NO_DEPRECATE=", "/D_CRT_NONSTDC_NO_DEPRECATE=");
    if (toolchain->settings.allow_unsupported)
        strings_add(&flags, "/D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH");
    /* What makes clang-cl pass for cl. Without the last, it removes the registration of the kernels. */
    if (invocation->is_for_nvcc)
        STRINGS_ADD(&flags, "-U__clang__", "/clang:-fuse-line-directives",
                    "/clang:-fkeep-persistent-storage-variables");
    struct strings all = STRINGS("--driver-mode=cl");
    llvm_add_own_flags(toolchain, &all, flags);
    return all;
}

/* The last option that reaches clang and matches, without its / or -; "" if there is none. */
static const char *last_option(const struct invocation *invocation, const char *patterns) {
    const char *last = "";
    LIST_FOR_EACH(argument, invocation->sent) {
        const char *word = argument->role == ROLE_PLAIN ? argument->words.items[0] : "";
        if (*word && text_matches_any(word + 1, patterns))
            last = word + 1;
    }
    return last;
}

/* Without /EH, cl still compiles try and throw, which clang-cl would refuse. */
static void add_cpp_defaults(const struct invocation *invocation, struct strings *words) {
    if (!*last_option(invocation, "EH* GX* kernel"))
        STRINGS_ADD(words, "/EHsc", "/U_CPPUNWIND", "/U__cpp_exceptions");
    if (text_equal(last_option(invocation, "GR GR-"), "GR-"))
        strings_add(words, "/U__cpp_rtti");
}

static struct strings compile_arguments(const struct invocation *invocation, const struct llvm_compile *compile) {
    struct strings words = invocation->mode == MODE_LINK ? STRINGS("/c") : (struct strings){0};
    if (compile->makefile)
        strings_extend(&words, clang_cl_from_gnu(STRINGS("-MD", text_concat("-MF", compile->makefile))));
    /* clang-cl's own options would add a suffix. */
    if (compile->output && (invocation->mode == MODE_ASSEMBLY || !*path_suffix(compile->output)))
        strings_add(&words, text_concat("/clang:-o", compile->output));
    else if (compile->output && invocation->mode == MODE_PREPROCESS)
        STRINGS_ADD(&words, "/P", text_concat("/Fi", compile->output));
    else if (compile->output)
        strings_add(&words, text_concat("/Fo", compile->output));
    if (text_equal(compile->language, "c++"))
        add_cpp_defaults(invocation, &words);
    if (text_among(compile->language, "c c++"))
        strings_add(&words, text_equal(compile->language, "c") ? "/TC" : "/TP");
    STRINGS_ADD(&words, "--", compile->source); /* or /Users/a.c would be /U */
    return words;
}

static void plan_link(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_LINKER));
    struct link_folder folder = link_folder_of(invocation, plan);
    strings_extend(&argv, llvm_link_call_flags(toolchain, invocation, &folder));
    strings_extend(&argv, link_folder_words(&folder, invocation));
    link_folder_add_libraries(&folder, toolchain, invocation);
    if (folder.names.count)
        strings_add(&argv, text_concat("/LIBPATH:", folder.path));
    if (!OS_IS_WINDOWS && invocation->debugs &&
        toolchain_is_reproducible(toolchain)) /* a PDB records how lld was called */
        argv.items[0] =
            link_folder_add(&folder, (struct plan_file){.path = path_name(*argv.items), .target = *argv.items});
    const char *libraries = text_concat("LIB=", strings_join(libraries_system_folders(toolchain), ";"));
    plan_add(plan, argv, RESPONSE_WINDOWS)->environment = STRINGS(libraries);
}

static const struct llvm_driver driver = {clang_cl_verdict, compile_arguments, plan_link};

static void read_call(const struct toolchain *toolchain, struct invocation *invocation) {
    llvm_read(toolchain, invocation);
    /* lld wants the helper of delayed loading even where link would find nothing to delay. */
    if (invocation->tool == TOOL_LINK && invocation_find(invocation, DIALECT_LINK, "DELAYLOAD"))
        invocation_append(invocation, STRINGS("/DEFAULTLIB:delayimp.lib"));
    if (invocation->tool != TOOL_LINK || !invocation->inputs.count)
        return;
    const char *helpers = text_format(BUILTINS_FORMAT, toolchain->settings.target->name);
    if (file_exists(path_join(path_join(toolchain->local_directory, BUILTINS_FOLDER), helpers)))
        invocation_append(invocation, STRINGS(text_concat("/DEFAULTLIB:", helpers)));
}

const struct planner clang_cl_planner = {DIALECT_CL, llvm_verdict, compiler_flags, llvm_plan, read_call, &driver};

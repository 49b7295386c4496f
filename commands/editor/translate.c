#include "commands/editor/translate.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/respelling.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/backends/planner.h"
#include "wrappers/wrapper.h"

/* An editor's clang may know no architecture beyond this one. */
enum { USUAL_ARCHITECTURE = 75, NEWEST_ARCHITECTURE = 90 };

static struct strings words_of(const struct invocation *invocation, bool as_cpp) {
    struct strings words = {0};
    LIST_FOR_EACH(argument, *invocation) {
        bool is_cuda =
            argument->role == ROLE_CUDA || argument->dialect == DIALECT_NVCC || argument->role == ROLE_LANGUAGE;
        if (argument->role != ROLE_DEPENDENCY && argument->role != ROLE_INPUT && !(as_cpp && is_cuda))
            strings_extend(&words, argument->words);
    }
    return words;
}

static struct strings planned(const struct toolchain *toolchain, const char *name, struct strings words) {
    struct plan plan = {.rehearsal = true};
    verdict_check_refusals(wrapper_plan(toolchain, name, words, &plan));
    return plan.items[plan.count - 1].argv;
}

static unsigned architecture_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct architectures list = selection_of(toolchain, invocation);
    unsigned number = list.count ? list.items[0].number : USUAL_ARCHITECTURE;
    return number > NEWEST_ARCHITECTURE || number == 88 ? NEWEST_ARCHITECTURE : number;
}

/* What makes clang read a C++ command's source as nvcc would. */
static struct strings cuda_flags(const struct toolchain *toolchain, const struct invocation *invocation,
                                 const char *scratch) {
    if (!toolchain->local.cuda_include)
        fail("this toolchain has no CUDA toolkit; run `%s --cuda PATH`", toolchain_init_command(toolchain));
    struct strings flags =
        STRINGS("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-Wno-unknown-cuda-version",
                text_concat("--cuda-path=", path_join(toolchain->directory, "cuda")),
                text_format("--cuda-gpu-arch=sm_%u", architecture_of(toolchain, invocation)),
                "-D__NV_NO_HOST_COMPILER_CHECK", text_concat("-idirafter", scratch));
    /* clang adds this itself only for a toolkit that it recognises. */
    STRINGS_ADD(&flags, "-include__clang_cuda_runtime_wrapper.h");
    file_write_text(path_join(scratch, "texture_fetch_functions.h"), "");
    file_write_text(path_join(scratch, "curand_mtgp32_kernel.h"), "");
    return flags;
}

static struct strings as_cuda(struct strings cpp_command, struct strings flags, const char *source, bool is_cl) {
    struct strings argv = {0};
    LIST_FOR_EACH(word, cpp_command)
        if (!text_among(*word, "/TP --") && !text_equal(*word, path_with_suffix(source, ".cc")))
            strings_add(&argv, *word);
    LIST_FOR_EACH(flag, flags)
        strings_add(&argv, is_cl && !text_equal(*flag, "-xcuda") ? text_concat("/clang:", *flag) : *flag);
    strings_extend(&argv, is_cl ? STRINGS("--", source) : STRINGS(source));
    return argv;
}

struct strings editor_translate(const struct toolchain *toolchain, struct compile_action action, const char *scratch) {
    const char *name = wrapper_name_of(action.argv.items[0]);
    struct strings given = strings_tail(action.argv, 1);
    if (text_equal(name, "nvcc")) {
        name = toolchain->settings.backend->abi == ABI_LINUX ? "cc" : "cl";
        given = respelling_for_clang(given);
    }
    struct invocation invocation = invocation_parse(name, given);
    bool uses_nvcc = invocation.is_cuda && toolchain->settings.backend->cuda != CUDA_BY_CLANG;
    struct strings words = words_of(&invocation, uses_nvcc);
    if (invocation.is_cuda && !uses_nvcc)
        strings_add(&words, "-fsyntax-only");
    strings_add(&words, uses_nvcc ? path_with_suffix(action.source, ".cc") : action.source);
    struct strings argv = planned(toolchain, name, words);
    bool is_cl = planner_of(toolchain)->dialect == DIALECT_CL;
    return uses_nvcc ? as_cuda(argv, cuda_flags(toolchain, &invocation, scratch), action.source, is_cl) : argv;
}

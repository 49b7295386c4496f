/* What every command of an LLVM back end gets. */
#include "wrappers/backends/llvm/llvm.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/llvm/manifest.h"
#include "wrappers/backends/time_macros.h"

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
    struct trees trees = policy_hidden_trees(toolchain, invocation);
    for (size_t i = trees.count; i-- > 0;) /* the last map that fits a path counts */
        strings_add(flags, text_format("-ffile-prefix-map=%s=.", path_native(trees.items[i].path)));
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
    struct strings flags = STRINGS("-Wno-overriding-option", "-Wno-deprecated-builtins");
    if (policy_translates(toolchain)) { /* any other caller knows that this is clang, and wants its own warnings */
        flags = STRINGS("-Wno-unused-command-line-argument", "-Wno-unknown-warning-option", flags.items[0],
                        flags.items[1], "-Wno-ignored-optimization-argument");
        strings_extend(&flags, cl_meaning_defaults(invocation));
    }
    if (!OS_IS_WINDOWS)
        strings_add(&flags, "-Wno-nonportable-system-include-path");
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

struct strings llvm_link_call_flags(const struct toolchain *toolchain, const struct invocation *invocation,
                                    struct link_folder *folder) {
    struct strings flags = llvm_linker_flags(toolchain, invocation), files = {0}, privileges = {0};
    if (!invocation_makes_dll(invocation))
        strings_add(&privileges, "");
    LIST_FOR_EACH(argument, *invocation)
        if (argument_is(argument, DIALECT_LINK, "MANIFESTINPUT:"))
            strings_add(&files, argument->value);
        else if (argument_is(argument, DIALECT_LINK, "MANIFESTUAC"))
            strings_add(&privileges, argument->value);
    if (!files.count)
        return flags;
    struct plan_file merged = {.path = "merged.manifest", .text = manifest_merge(files, privileges)};
    STRINGS_ADD(&flags, "/MANIFESTUAC:NO", text_concat("/MANIFESTINPUT:", link_folder_add(folder, merged)));
    return flags;
}

struct strings llvm_any_case_flags(const struct toolchain *toolchain, const char *option) {
    return OS_IS_WINDOWS ? (struct strings){0} : STRINGS(option, path_join(toolchain->local_directory, LLVM_CASE_FILE));
}

void llvm_add_own_flags(const struct toolchain *toolchain, struct strings *argv, struct strings flags) {
    const char *start = "", *end = "";
    if (!policy_translates(toolchain) && text_compare_versions(toolchain->lock.clang, "14") < 0) {
        start = "-Wno-unused-command-line-argument";
    } else if (!policy_translates(toolchain)) {
        start = "--start-no-unused-arguments";
        end = "--end-no-unused-arguments";
    }
    /* clang-cl moves what follows /clang: behind all the rest, so that needs a pair of its own. */
    const char *form = planner_of(toolchain)->dialect == DIALECT_CL ? "% /clang:%" : "%";
    strings_extend(argv, option_fill(*start ? form : "", start, ""));
    strings_extend(argv, flags);
    strings_extend(argv, option_fill(*end ? form : "", end, ""));
}

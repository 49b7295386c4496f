/* What every command of an LLVM back end gets, and what none can use. */
#include "wrappers/backends/llvm/llvm.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/pattern.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/cl_meaning.h"
#include "wrappers/backends/time_macros.h"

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
    strings_extend(&flags, cl_meaning_defaults(invocation));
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

/* Triples differ in their vendor, and in how they spell the processor and MinGW. */
static bool is_own_target(const struct toolchain *toolchain, const struct argument *argument) {
    const struct target *target = toolchain->settings.target;
    bool is_x86 = text_after(target->triple, "i686") != NULL;
    if (argument->role == ROLE_MACHINE)
        return text_equal(argument->words.items[0], "-m32") == is_x86;
    const char *triple = text_replace(text_replace(argument->value, "amd64", "x86_64"), "arm64", "aarch64");
    const char *processor = text_copy(target->triple, strcspn(target->triple, "-") + 1);
    return (text_after(triple, processor) || (is_x86 && text_matches(triple, "i*86-*"))) &&
           pattern_matches_any(triple, toolchain->settings.backend->abi == ABI_MSVC
                                           ? "*-windows-msvc* *-windows *-win32"
                                           : "*-windows-gnu *-mingw32");
}

static bool names_a_target(const struct argument *argument) {
    return argument->dialect == DIALECT_GNU && argument->option &&
           text_among(argument->option->spelling, "--target -target -m32 -m64");
}

void llvm_adjust(const struct toolchain *toolchain, struct invocation *invocation) {
    bool is_strict = invocation_find(invocation, DIALECT_CL, "options:") != NULL;
    cl_meaning_keep_last(invocation);
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_DEPENDENCY || argument_is(argument, DIALECT_CL, "out"))
            argument_drop(argument, argument->option->note);
        else if (names_a_target(argument) && is_own_target(toolchain, argument))
            argument_drop(argument, "it is the toolchain's own target");
        else if (names_a_target(argument))
            argument_refuse(argument, "the toolchain has another target; run `vcwrap init` with --target");
        else if (is_strict && !argument->for_linker && (argument->role == ROLE_UNKNOWN || argument->warns))
            argument_refuse(argument, "it is an unknown option, and /options:strict makes that an error");
        else if (argument->role == ROLE_DEBUG && argument->dialect == DIALECT_LINK &&
                 text_equal_any_case(argument->value, "FASTLINK") && argument->action == ACTION_PASS)
            argument_translate(argument, STRINGS("/DEBUG:FULL"), "lld writes only full PDBs");
        else if (argument->role == ROLE_INPUT && invocation_compiles(invocation) && invocation->mode != MODE_LINK &&
                 !invocation->is_cuda && !invocation_language_of(invocation, argument))
            argument_drop(argument, "it is no source file, and nothing is linked");
    }
}

/* LLVM's counterparts of Microsoft's smaller tools. */
#include "wrappers/backends/llvm/llvm.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/manifest.h"

struct verdict llvm_unknown_verdict(const struct argument *argument, struct verdict usual) {
    if (usual.words.count != 1 || **usual.words.items != '/')
        return usual;
    return verdict_translate(argument, STRINGS(text_concat("-", *usual.words.items + 1)),
                             "with a slash it would be taken for a file");
}

static struct verdict for_archiver(const struct argument *argument, struct verdict usual) {
    if (argument->role == ROLE_UNKNOWN)
        return llvm_unknown_verdict(argument, usual);
    if (!argument->option || argument->dialect != DIALECT_LINK)
        return usual;
    if (argument_is(argument, DIALECT_LINK, "EXPORT"))
        return verdict_refuse("only Microsoft's lib has it; list the symbol in the DEF file");
    if (argument_is(argument, DIALECT_LINK, "LIST") && *argument->value)
        return verdict_refuse("llvm-lib lists to standard output only; redirect /LIST");
    if (argument->option->llvm_lib == LIB_IGNORES)
        return verdict_drop("it changes nothing in an archive that llvm-lib writes");
    return argument->option->llvm_lib == LIB_LACKS ? verdict_of_row(argument) : usual;
}

static struct verdict for_assembler(const struct argument *argument, struct verdict usual) {
    if (argument->role == ROLE_INPUT && *argument->value == '/' && !OS_IS_WINDOWS)
        return verdict_translate(argument, STRINGS(text_concat("/.", argument->value)),
                                 "llvm-ml would take it for an option");
    return argument->option && argument->dialect == DIALECT_ML ? verdict_of_row(argument) : usual;
}

static bool is_known_to_mt(const char *word) {
    return *word && text_matches_any(text_lower(word + 1), "manifest out:* nologo verbose notify_update ? h");
}

static bool is_option_of_mt(const char *word) {
    return *word == '-' ||
           (*word == '/' && (is_known_to_mt(word) || (!text_ends_any_case(word, ".manifest") && !file_exists(word))));
}

/* llvm-mt only writes a manifest to a file. It skips any other option of mt, and still succeeds. */
static struct verdict for_manifest_tool(const struct argument *argument) {
    const char *word = argument->words.items[0];
    if (!is_known_to_mt(word) && (is_option_of_mt(word) || text_matches(text_lower(word), "*resource:*")))
        return verdict_refuse("llvm-mt only merges manifests; embed one with link's /MANIFEST:EMBED and "
                              "/MANIFESTINPUT:, or use the msvc back end");
    bool is_input = !is_option_of_mt(word) || text_equal_any_case(word + 1, "manifest");
    return is_input ? verdict_drop(MANIFESTS_ARE_MERGED) : verdict_pass(argument);
}

struct verdict llvm_tool_verdict(const struct invocation *invocation, const struct argument *argument,
                                 struct verdict usual) {
    if (invocation->tool == TOOL_LIB)
        return for_archiver(argument, usual);
    if (invocation->tool == TOOL_ML)
        return for_assembler(argument, usual);
    return text_equal(invocation->name, "mt") ? for_manifest_tool(argument) : usual;
}

const char *llvm_alias(const struct toolchain *toolchain, enum program program, const char *name) {
    const char *path =
        text_format("%s/llvm-%s" OS_PROGRAM_SUFFIX, path_parent(toolchain_tool(toolchain, program)), name);
    if (!file_exists(path))
        fail("this LLVM has no %s; install all of its tools", path_native(path));
    return path;
}

/* The program, and what it gets before the caller's arguments. */
static struct strings command_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    const char *name = invocation->name;
    if (invocation->tool == TOOL_LIB) {
        /* Without this option llvm-lib writes nothing for an empty library, and Bazel misses its output. */
        struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_ARCHIVER), "/llvmlibempty");
        if (invocation_find(invocation, DIALECT_LINK, "DEF:")) /* llvm-lib has no default, and obeys the last */
            strings_add(&argv, text_concat("/MACHINE:", toolchain->settings.target->name));
        return argv;
    }
    if (invocation->tool == TOOL_ML) {
        struct strings argv =
            STRINGS(toolchain_tool(toolchain, PROGRAM_ASSEMBLER), text_equal(name, "ml") ? "-m32" : "-m64");
        if (toolchain_is_reproducible(toolchain))
            STRINGS_ADD(&argv, "--timestamp=0", "--utc");
        return argv;
    }
    if (text_equal(name, "dumpbin"))
        fail("LLVM has no dumpbin; use llvm-readobj, or the msvc back end");
    if (text_equal(name, "dlltool"))
        return STRINGS(llvm_alias(toolchain, PROGRAM_AR, name), "-m", "i386:x86-64");
    if (text_equal(name, "ranlib"))
        return STRINGS(toolchain_tool(toolchain, PROGRAM_AR), "s");
    return STRINGS(toolchain_tool(toolchain, program_named(name)));
}

static struct strings merged_manifest(const struct invocation *invocation, struct plan *plan) {
    struct strings files = {0};
    LIST_FOR_EACH(argument, *invocation)
        if (verdict_on(invocation, argument)->action == ACTION_DROP && !is_option_of_mt(*argument->words.items))
            strings_add(&files, *argument->words.items);
    if (!files.count)
        return files;
    const char *path = path_join(plan_temporary(plan), "merged.manifest");
    plan_add_file(plan, (struct plan_file){.path = path, .text = manifest_merge(files, (struct strings){0})});
    return STRINGS("/manifest", path);
}

void llvm_plan_tool(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan) {
    if (text_among(invocation->name, "rc windres")) {
        llvm_plan_resources(toolchain, invocation, plan);
        return;
    }
    struct strings argv = command_of(toolchain, invocation);
    if (text_equal(invocation->name, "mt"))
        strings_extend(&argv, merged_manifest(invocation, plan));
    strings_extend(&argv, arguments_words(invocation->sent));
    if (invocation->tool == TOOL_LIB)
        plan_add(plan, argv, RESPONSE_WINDOWS)->environment = STRINGS("LIB");
    else
        plan_add(plan, argv, RESPONSE_NONE);
}

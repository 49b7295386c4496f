/* LLVM's counterparts of Microsoft's smaller tools. */
#include "wrappers/backends/llvm/llvm.h"

#include "support/base/file.h"
#include "support/base/pattern.h"
#include "support/base/text.h"
#include "wrappers/backends/llvm/resources.h"
#include "wrappers/options/translate.h"

static void plan_archiver(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    /* Without this option llvm-lib writes nothing for an empty library, and Bazel misses its output. */
    struct strings argv = STRINGS(toolchain_tool(toolchain, PROGRAM_ARCHIVER), "/llvmlibempty");
    if (invocation_find(invocation, DIALECT_LINK, "DEF:")) /* llvm-lib has no default, and obeys the last */
        strings_add(&argv, text_concat("/MACHINE:", toolchain->settings.target->name));
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_UNKNOWN && argument->output.count && *argument->output.items[0] == '/')
            argument_translate(argument, STRINGS(text_concat("-", argument->output.items[0] + 1)),
                               "with a slash it would be taken for a file");
        if (!argument->option || argument->dialect != DIALECT_LINK)
            continue;
        if (text_among(argument->option->spelling, "EXTRACT: REMOVE: NAME DEF"))
            translate_by_row(argument);
        else if (text_equal(argument->option->spelling, "EXPORT"))
            argument_refuse(argument, "only Microsoft's lib has it; list the symbol in the DEF file");
        else if (text_equal(argument->option->spelling, "LIST") && *argument->value)
            argument_refuse(argument, "llvm-lib lists to standard output only; redirect /LIST");
        else if (!text_among(argument->option->spelling, "OUT: DEF: LIBPATH: LIST MACHINE: MACHINE:X64 WX WX:NO"))
            argument_drop(argument, "it changes nothing in an archive that llvm-lib writes");
    }
    invocation_add_output(invocation, &argv);
    plan_add(plan, argv, RESPONSE_WINDOWS)->environment = STRINGS("LIB");
}

static void plan_assembler(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    struct strings argv =
        STRINGS(toolchain_tool(toolchain, PROGRAM_ASSEMBLER), text_equal(invocation->name, "ml") ? "-m32" : "-m64");
    if (toolchain_is_reproducible(toolchain))
        STRINGS_ADD(&argv, "--timestamp=0", "--utc");
    LIST_FOR_EACH(argument, *invocation) {
        if (argument->role == ROLE_INPUT && *argument->value == '/' && !OS_IS_WINDOWS)
            argument_translate(argument, STRINGS(text_concat("/.", argument->value)),
                               "llvm-ml would take it for an option");
        else if (argument->option && argument->dialect == DIALECT_ML)
            translate_by_row(argument);
    }
    invocation_add_output(invocation, &argv);
    plan_add(plan, argv, RESPONSE_NONE);
}

/* llvm-mt merges manifests into a file. It skips any other option of mt, and still succeeds. */
static void adjust_manifest_tool(struct invocation *invocation) {
    bool has_option = false;
    LIST_FOR_EACH(argument, *invocation) {
        const char *word = argument->words.items[0], *name = text_lower(word + (*word != 0));
        bool is_option = *word == '-' || (*word == '/' && !text_ends(name, ".manifest") && !file_exists(word));
        if (pattern_matches_any(name, "manifest out:* nologo verbose notify_update ? h"))
            is_option = *word == '-' || *word == '/';
        else if (is_option || pattern_matches_any(name, "*resource:*"))
            argument_refuse(argument, "llvm-mt only merges manifests; embed one with link's /MANIFEST:EMBED and "
                                      "/MANIFESTINPUT:, or use the msvc back end");
        if (!is_option && !has_option && argument->action == ACTION_PASS)
            argument_translate(argument, STRINGS("/manifest", word), "llvm-mt takes one file for each /manifest");
        has_option = is_option;
    }
}

static void plan_other(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    if (text_equal(invocation->name, "dumpbin"))
        fail("LLVM has no dumpbin; use llvm-readobj, or the msvc back end");
    if (text_equal(invocation->name, "mt"))
        adjust_manifest_tool(invocation);
    struct strings argv = STRINGS(toolchain_tool(toolchain, program_named(invocation->name)));
    invocation_add_output(invocation, &argv);
    plan_add(plan, argv, RESPONSE_NONE);
}

void llvm_plan_tool(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    if (invocation->tool == TOOL_LIB)
        plan_archiver(toolchain, invocation, plan);
    else if (invocation->tool == TOOL_ML)
        plan_assembler(toolchain, invocation, plan);
    else if (text_equal(invocation->name, "rc"))
        llvm_plan_resources(toolchain, invocation, plan);
    else
        plan_other(toolchain, invocation, plan);
}

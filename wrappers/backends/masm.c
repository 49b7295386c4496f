#include "wrappers/backends/masm.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/options/outputs.h"

#include <string.h>

enum { SOURCE_LIMIT = 256 * MEBIBYTE };

static const char *without_comments(const char *text) {
    struct buffer rest = {0};
    for (const char *start, *end; (start = strstr(text, "/*")) && (end = strstr(start + 2, "*/")); text = end + 2)
        buffer_add(&rest, text, (size_t)(start - text));
    buffer_add_text(&rest, text);
    return buffer_text(&rest);
}

/* Every MASM source has an END, which GNU's assembler does not know. */
bool masm_takes(const struct toolchain *toolchain, const struct invocation *invocation) {
    bool is_microsofts = toolchain->settings.backend->vendor == VENDOR_MICROSOFT;
    if (invocation->mode != MODE_COMPILE || invocation->inputs.count != 1 ||
        !text_ends_any_case(*invocation->inputs.items, ".s") || toolchain->settings.backend->abi == ABI_LINUX ||
        !policy_translates(toolchain) || (is_microsofts && invocation->tool == TOOL_CL))
        return false;
    const char *text = file_try_text(*invocation->inputs.items, SOURCE_LIMIT);
    struct strings lines = text_lines(without_comments(text ? text : ""));
    bool has_end = false, has_directive = false;
    LIST_FOR_EACH(line, lines) {
        const char *start = text_trim(*line), *rest = text_after_any_case(start, "end");
        has_end |= rest && (!*rest || *rest == ' ' || *rest == '\t' || *rest == ';');
        has_directive |= *start == '#';
    }
    return has_end && (has_directive || !is_microsofts || invocation->tool != TOOL_ML);
}

const struct invocation *masm_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                   struct plan *plan) {
    const char *source = *invocation->inputs.items, *object = outputs_object(invocation, source);
    const char *folder = text_concat(object, ".vcwrap-masm"); /* no temporary one, since the object records its name */
    const char *preprocessed = path_join(folder, path_with_suffix(path_name(source), ".asm"));
    plan_add_file(plan, (struct plan_file){.path = folder});

    struct strings first =
        STRINGS("/nologo", "/w", "/P", "/EP", "/TC", "/D__ASSEMBLER__", text_concat("/Fi", preprocessed));
    struct strings second = STRINGS("/nologo", "/c", text_concat("/Fo", object));
    LIST_FOR_EACH(argument, *invocation) {
        enum role role = argument->role;
        if (role == ROLE_DEFINE || role == ROLE_UNDEFINE || role == ROLE_FORCED_INCLUDE || role == ROLE_DEPENDENCY ||
            role_is_include(role))
            strings_extend(&first, argument->words);
        if (role_is_include(role))
            strings_add(&second, text_concat("/I", argument->value));
        else if (argument->dialect == DIALECT_ML && role != ROLE_INPUT && role != ROLE_OUTPUT && role != ROLE_DEFINE)
            strings_extend(&second, argument->words);
    }
    if (invocation->dependency_file && !invocation->dependency_target)
        STRINGS_ADD(&first, "-MT", object);
    strings_add(&first, source);
    STRINGS_ADD(&second, text_concat("/I", path_parent(source)), preprocessed);
    planner_call(toolchain, "cl", first, plan);
    const char *assembler = invocation->tool == TOOL_ML ? invocation->name : toolchain->settings.target->assembler;
    if (!assembler)
        fail("%s has MASM's syntax, which is not for this processor; leave it out of the build", path_native(source));
    return planner_call(toolchain, assembler, second, plan);
}

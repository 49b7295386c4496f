#include "wrappers/callers.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/options/outputs.h"

struct strings callers_check_id(const struct toolchain *toolchain, struct strings words) {
    /* Through BAZEL_VC the wrapper's files are no inputs of the action, so only this variable keys Bazel's caches. The
     * generated toolchain declares them, and says so. */
    const char *id = os_variable("VCWRAP_ID");
    if (id && !os_variable("VCWRAP_DECLARED") && !text_equal(id, toolchain_id(toolchain)))
        fail("VCWRAP_ID is stale: the lock or the settings of %s have changed; run `%s`, and import its vcwrap.bazelrc",
             path_native(toolchain->directory), toolchain_init_command(toolchain));
    id = words.count ? text_after(words.items[0], MESON_ID_OPTION) : NULL;
    if (id && !text_equal(id, toolchain->local.id))
        fail("the toolchain of %s has changed since Meson probed it for this build; run `meson setup --wipe`",
             path_native(toolchain->directory));
    return id ? strings_tail(words, 1) : words;
}

struct signature {
    const char *text;
    const char *file; /* NULL for standard output */
};

static void sign(const void *context) {
    const struct signature *signature = context;
    if (!signature->file) {
        print("%s", signature->text);
    } else if (file_exists(signature->file)) {
        FILE *file = os_open(signature->file, "ab");
        if (!file || fputs(signature->text, file) < 0 || fclose(file) != 0)
            fail("cannot write %s: %s", path_native(signature->file), os_error());
    }
}

static bool has_option(const struct invocation *invocation, const char *words) {
    LIST_FOR_EACH(argument, *invocation)
        if (text_among(argument->words.items[0], words))
            return true;
    return false;
}

/* A cache skips even the preprocessor if no file that a line marker names has changed. ccache shows itself by a
 * variable. sccache does not, but it skips only for gcc and clang. */
static bool may_be_skipped(const struct toolchain *toolchain, const struct invocation *invocation) {
    enum abi abi = toolchain->settings.backend->abi;
    bool serves_others = toolchain->purpose == PURPOSE_VERBATIM ? abi == ABI_MINGW : abi == ABI_LINUX;
    return (os_variable("CCACHE_DISABLE") || serves_others) && !has_option(invocation, "-P /EP -EP");
}

void callers_sign_preprocessed(const struct toolchain *toolchain, const struct invocation *invocation,
                               struct plan *plan) {
    if (!invocation_compiles(invocation) || invocation->mode != MODE_PREPROCESS || invocation->inputs.count != 1 ||
        invocation->is_for_nvcc || os_variable("VCWRAP_DECLARED") || has_option(invocation, "-M -MM -dM"))
        return;
    struct buffer text = {0};
    if (may_be_skipped(toolchain, invocation))
        buffer_format(&text, "\n# 1 \"%s\"\n", text_escape(path_join(toolchain->directory, SETTINGS_FILE), "\\\""));
    if (toolchain->local.id && !text_equal(toolchain->local.id, toolchain_id(toolchain)))
        buffer_format(&text, "\n/* " SETTINGS_FILE " has been edited: %s */\n", toolchain_id(toolchain));
    if (!text.size)
        return;
    const char *file = outputs_of_compile(invocation, *invocation->inputs.items);
    struct signature *signature = arena_allocate(sizeof *signature);
    *signature = (struct signature){buffer_text(&text), text_equal(file, "-") ? NULL : file};
    plan->finish = sign;
    plan->context = signature;
}

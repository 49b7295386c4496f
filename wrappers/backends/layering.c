#include "wrappers/backends/layering.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"

static const char *system_module(const struct toolchain *toolchain) {
    struct strings folders = toolchain_header_folders(toolchain);
    strings_add(&folders, path_join(toolchain->local_directory, FIXED_HEADERS));
    struct buffer text = {0};
    struct string_set seen = {0};
    LIST_FOR_EACH(folder, folders)
        if (directory_exists(*folder) && string_set_add(&seen, os_real_path(*folder)))
            buffer_format(&text, "module crosstool.system_%zu [system] { umbrella \"%s\" }\n", seen.count,
                          text_escape(*folder, "\\\""));
    return buffer_text(&text);
}

void layering_read(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan) {
    const char *prefix = NULL;
    bool is_module = false;
    LIST_FOR_EACH(argument, *invocation) {
        const char *word = argument->words.items[0];
        const char *option = text_after(word, "/clang:") ? text_after(word, "/clang:") : word;
        if (text_equal(option, "-fmodules-strict-decluse"))
            prefix = option == word ? "" : "/clang:";
        is_module |= text_after(option, "-fmodule-name=") != NULL;
    }
    /* A precompiled header is no module, and would remember the temporary file. */
    if (!prefix || !is_module || toolchain->purpose == PURPOSE_EDITOR)
        return;
    const char *path = path_join(plan_temporary(plan), "system.cppmap");
    plan_add_file(plan, (struct plan_file){.path = path, .text = system_module(toolchain)});
    invocation_append(invocation, STRINGS(text_format("%s-fmodule-map-file=%s", prefix, path)));
}

/* The library of what clang's code calls and Visual C++'s libraries lack, such as 128-bit division. LLVM's own,
 * compiler-rt, comes for Windows only with an LLVM for Windows. */
#include "toolchains/write/builtins.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/write/files.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/libraries.h"

static void write_for(struct survey *survey, const struct target *target) {
    const char *clang = toolchain_find_tool(&survey->toolchain, PROGRAM_COMPILER);
    const char *name = text_format(BUILTINS_FOLDER "/" BUILTINS_FORMAT, target->name);
    if (files_keep(survey, name, clang))
        return;
    const char *folder = directory_temporary();
    file_write_text(path_join(folder, "builtins.c"), template_fill("clang_cl/builtins.c.tpl", (struct strings){0}));
    struct strings steps[] = {
        STRINGS(clang, text_concat("--target=", target->triple), "-O2", "-ffreestanding", "-ffunction-sections",
                "-ffp-contract=off", "-mno-incremental-linker-compatible", "-c", "builtins.c", "-o", "builtins.obj"),
        STRINGS(toolchain_find_tool(&survey->toolchain, PROGRAM_ARCHIVER), "/out:builtins.lib", "builtins.obj"),
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        capture_command((struct os_command){.argv = steps[i], .directory = folder});
    struct bytes bytes = os_read_file(path_join(folder, "builtins.lib"), MEBIBYTE);
    if (!bytes.data) { /* Most programs need none of it. */
        warn(
            "%s cannot build clang's helpers for %s, so 128-bit division and its like will not link; name a newer LLVM "
            "with --llvm",
            path_native(clang), target->name);
        return;
    }
    files_add(survey, (struct output){.name = name, .bytes = bytes, .source = clang});
}

void write_builtins(struct survey *survey) {
    const struct settings *settings = &survey->toolchain.settings;
    if (settings->backend->vendor != VENDOR_LLVM || settings->backend->abi != ABI_MSVC)
        return;
    write_for(survey, settings->target);
    if (settings->target != TARGET_X64)
        write_for(survey, TARGET_X64); /* for Bazel's own tools */
}

/* What clang needs beside the system's files: their headers in any letter case, as on Windows, and its helpers. */
#include "wrappers/backends/llvm/llvm.h"
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/header_map.h"
#include "toolchains/choose/survey.h"
#include "toolchains/write/files.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/libraries.h"

/* The library of what clang's code calls and Visual C++'s libraries lack, such as 128-bit division. LLVM's own,
 * compiler-rt, comes for Windows only with an LLVM for Windows. */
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

static void write_builtins(struct survey *survey) {
    const struct settings *settings = &survey->toolchain.settings;
    if (settings->backend->vendor != VENDOR_LLVM || settings->backend->abi != ABI_MSVC)
        return;
    write_for(survey, settings->target);
    if (settings->target != TARGET_X64)
        write_for(survey, TARGET_X64); /* for Bazel's own tools */
}

void write_llvm(struct survey *survey) {
    write_builtins(survey);
    if (survey->toolchain.settings.backend->abi == ABI_MINGW)
        files_write(survey, FIXED_HEADERS "/mutex", template_fill("mingw/mutex", (struct strings){0}));
    if (OS_IS_WINDOWS || !survey->toolchain.lock.clang)
        return;
    struct header_map map = {0};
    LIST_FOR_EACH(folder, survey->toolchain.local.include) {
        /* Headers inside the wrapper directory travel with it. The map then gives only the spelling. */
        const char *prefix = path_inside(*folder, survey->toolchain.directory) ? "./" : text_concat(*folder, "/");
        struct strings names = directory_files(*folder);
        LIST_FOR_EACH(name, names)
            LIST_ADD(&map, (struct header_map_entry){*name, prefix});
    }
    files_add(survey, (struct output){.name = LLVM_CASE_FILE, .bytes = header_map_bytes(map)});
}

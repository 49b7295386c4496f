/* What lets clang use the system's headers, and find them in any letter case as on Windows. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/header_map.h"
#include "toolchains/write/builtins.h"
#include "toolchains/write/files.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/llvm/llvm.h"

void write_llvm_headers(struct survey *survey) {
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

/* --conflicts: the definitions that clash between a project's headers and CUDA's. */
#include "toolchains/find/cuda/conflicts.h"
#include "commands/doctor/examination.h"
#include "support/base/path.h"
#include "support/base/text.h"

static const char *place_text(const char *whose, struct cuda_place place) {
    return text_format("%s %s:%u", whose, path_native(place.file), place.line);
}

void examine_conflicts(struct examination *examination, const char *source, struct strings flags) {
    const struct toolchain *toolchain = examination->toolchain;
    struct strings cuda = {0}, system = {0};
    if (toolchain && !cli_has(examination->call, "--cuda"))
        cuda = toolchain->local.cuda_include ? STRINGS(toolchain->local.cuda_include) : (struct strings){0};
    if (!cuda.count && !examination->toolkit)
        fail("--conflicts needs CUDA's headers, and no toolkit was found; name one with --cuda PATH");
    if (toolchain && toolchain->lock.msc_ver)
        system = toolchain->local.include;
    struct cuda_conflicts conflicts =
        cuda_conflicts_find(source, flags, cuda.count ? cuda : examination->toolkit->include, system);
    if (!conflicts.libclang) {
        report_problem(&examination->report, LEVEL_WARNING, "conflicts",
                       "install libclang, and keep vcwrap-inspect beside vcwrap",
                       "whether %s clashes with CUDA's headers is unknown: %s", source, conflicts.failure);
        return;
    }
    const char *overlay =
        FIX_COMMAND("vcwrap", "overlay", toolchain ? path_native(toolchain->directory) : "DIR", "--patch", "FILE");
    LIST_FOR_EACH(conflict, conflicts)
        report_problem(&examination->report, LEVEL_ERROR, "conflict",
                       text_format("rename the project's, or write a patch for %s and run: %s",
                                   path_name(conflict->cuda.file), overlay),
                       "%s", conflict->message)
            ->details = STRINGS(place_text("project:", conflict->project), place_text("CUDA:   ", conflict->cuda));
    if (conflicts.missing.count)
        report_problem(&examination->report, LEVEL_WARNING, "conflicts", "add their folders after --, as -I DIR",
                       "the list may be incomplete, since these headers were not found:")
            ->details = conflicts.missing;
    else if (!conflicts.count)
        report_ok(&examination->report, "conflicts", "%s finds no clash between %s and CUDA's headers",
                  conflicts.libclang, source);
}

#include "toolchains/choose/msvc.h"

#include "support/base/fail.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/choose/msvc_choice.h"
#include "toolchains/choose/msvc_probe.h"
#include "toolchains/find/msvc/runtime.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/wine.h"

static void record_trees(struct survey *survey, struct strings *list, struct strings of_toolset,
                         struct strings of_sdk) {
    strings_extend(&of_toolset, of_sdk);
    LIST_FOR_EACH(path, of_toolset)
        survey_tree(survey, list, *path);
}

static void describe_runtime(struct survey *survey) {
    if (OS_IS_WINDOWS || survey->toolchain.settings.target != TARGET_X64)
        return;
    struct msvc_runtime_origins origins = msvc_runtime_origins(&survey->toolchain);
    if (origins.warning)
        warn("%s; link with /MT, or use a Visual Studio that has VC/Redist", origins.warning);
    else if (origins.wine.count)
        strings_add(&survey->found, text_format("Programs that run under Wine get Wine's own %s, since this tree lacks "
                                                "Microsoft's",
                                                strings_join(origins.wine, " and ")));
}

static void record_libraries(struct survey *survey, const struct msvc_choice *choice) {
    const struct msvc_toolset *toolset = choice->toolset;
    const struct msvc_sdk *sdk = choice->sdk;
    struct local *local = &survey->toolchain.local;
    record_trees(survey, &local->include, msvc_toolset_includes(toolset), msvc_sdk_includes(sdk));
    record_trees(survey, &local->library, msvc_toolset_libraries(toolset, choice->target),
                 msvc_sdk_libraries(sdk, choice->target));
    strings_extend(&local->runtime, msvc_toolset_runtimes(toolset, choice->target));
    strings_extend(&local->runtime, msvc_sdk_runtimes(sdk, choice->target));
    local->toolset_root = toolset->directory;
    local->sdk_root = sdk->root;
    if (toolset->install->named && !local->given_vs)
        local->named_visual_studio = toolset->install->root;
    survey->toolchain.lock.toolset = toolset->version;
    survey->toolchain.lock.msc_ver = toolset->msc_ver;
    survey->toolchain.lock.sdk = sdk->version;
    STRINGS_ADD(&survey->found,
                text_format("Visual C++ %s (%u) in %s: %s", toolset->version, toolset->year,
                            path_native(toolset->install->root), choice->reason),
                text_format("Windows SDK %s in %s", sdk->version, path_native(sdk->root)));
    describe_runtime(survey);
}

/* Returns their folders. */
static struct strings record_programs(struct survey *survey, const struct msvc_choice *choice,
                                      const struct target *target) {
    static const char *const names[PROGRAM_COUNT] = {
        [PROGRAM_COMPILER] = "cl",     [PROGRAM_LINKER] = "link",      [PROGRAM_ARCHIVER] = "lib",
        [PROGRAM_DUMPBIN] = "dumpbin", [PROGRAM_UNDNAME] = "undname",  [PROGRAM_RC] = "rc",
        [PROGRAM_MT] = "mt",           [PROGRAM_MIDL] = "midl",        [PROGRAM_MC] = "mc",
        [PROGRAM_NMAKE] = "nmake",     [PROGRAM_ARMASM64] = "armasm64"};
    struct strings folders = msvc_toolset_programs(choice->toolset, target->name);
    const char *version = choice->toolset->version;
    const char *assembler = target->assembler ? msvc_find_program(STRINGS(folders.items[0]), target->assembler) : NULL;
    if (assembler)
        survey_tool(survey, PROGRAM_ASSEMBLER, assembler, version);
    /* cl.exe is only a driver: a patch may change the passes and leave it alone. */
    static const char *const passes[] = {"c1", "c1xx", "c2"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        const char *pass = file_find_any_case(folders.items[0], text_concat(passes[i], ".dll"));
        if (pass)
            survey_tool_part(survey, PROGRAM_COMPILER, passes[i], pass, version);
    }
    strings_extend(&folders, msvc_sdk_programs(choice->sdk));
    for (enum program program = 0; program < PROGRAM_COUNT; program++) {
        const char *path = names[program] ? msvc_find_program(folders, names[program]) : NULL;
        if (path)
            survey_tool(survey, program, path, path_inside(path, choice->sdk->root) ? choice->sdk->version : version);
    }
    return folders;
}

static void record_host_tools(struct survey *survey, const struct msvc_choice *choice) {
    const char *host = TARGET_X64->name;
    struct strings own = msvc_toolset_libraries(choice->toolset, host), sdk = msvc_sdk_libraries(choice->sdk, host);
    if (!own.count || !sdk.count || !msvc_toolset_programs(choice->toolset, host).count)
        return;
    survey->toolchain.purpose = PURPOSE_HOST_TOOLS;
    survey->toolchain.local.programs_x64 = record_programs(survey, choice, TARGET_X64);
    survey->toolchain.purpose = PURPOSE_BUILD;
    record_trees(survey, &survey->toolchain.local.library_x64, own, sdk);
}

static void learn_flags(struct survey *survey) {
    const struct lock *known = &survey->previous_lock;
    struct lock *lock = &survey->toolchain.lock;
    if (!known->compiler_flags.count || !survey_knows_tools(survey)) {
        progress_show("Trying the compiler%s", survey->toolchain.local.wine ? " under Wine" : "");
        msvc_probe(survey);
        return;
    }
    lock->compiler_flags = known->compiler_flags;
    lock->linker_flags = known->linker_flags;
    lock->archiver_flags = known->archiver_flags;
    lock->assembler_flags = known->assembler_flags;
}

static const char *reproducibility(const struct toolchain *toolchain) {
    if (strings_contain(toolchain->lock.compiler_flags, "/pathmap"))
        return "Reproducible: objects, libraries and programs; Microsoft's PDBs are not promised";
    if (strings_contain(toolchain->lock.compiler_flags, "/Brepro"))
        return "Reproducible within one directory only, since this cl has no /pathmap; Microsoft's PDBs are not "
               "promised";
    return "Not reproducible, since this cl has no /Brepro";
}

const char *msvc_survey(struct survey *survey) {
    struct msvc_choice choice = msvc_choose(survey);
    if (choice.obstacle)
        return choice.obstacle;
    record_libraries(survey, &choice);
    const struct target *target = survey->toolchain.settings.target;
    survey->toolchain.local.programs = record_programs(survey, &choice, target);
    if (target != TARGET_X64)
        record_host_tools(survey, &choice);
    if (launcher_backend_needs_wine(survey->toolchain.settings.backend))
        survey->toolchain.local.wine = wine_find(&survey->toolchain);
    learn_flags(survey);
    if (toolchain_is_reproducible(&survey->toolchain))
        strings_add(&survey->found, reproducibility(&survey->toolchain));
    return NULL;
}

const char *msvc_survey_libraries(struct survey *survey) {
    struct msvc_choice choice = msvc_choose(survey);
    if (!choice.obstacle)
        record_libraries(survey, &choice);
    return choice.obstacle;
}

#include "toolchains/choose/msvc.h"

#include "toolchains/choose/msvc_choice.h"
#include "toolchains/choose/msvc_probe.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/base/file.h"
#include "wrappers/base/path.h"
#include "wrappers/base/text.h"
#include "wrappers/run/wine/wine.h"

static const struct {
    const char *tool, *program;
} tools[] = {{"compiler", "cl"},     {"linker", "link"}, {"archiver", "lib"}, {"dumpbin", "dumpbin"},
             {"undname", "undname"}, {"rc", "rc"},       {"mt", "mt"}};

static void record_each(struct survey *survey, void (*record)(struct survey *, const char *, const char *),
                        const char *key, struct strings of_toolset, struct strings of_sdk) {
    strings_extend(&of_toolset, of_sdk);
    LIST_FOR_EACH(path, of_toolset)
        record(survey, key, *path);
}

static void record_libraries(struct survey *survey, const struct msvc_choice *choice) {
    const struct msvc_toolset *toolset = choice->toolset;
    const struct msvc_sdk *sdk = choice->sdk;
    record_each(survey, survey_tree, "include", msvc_toolset_includes(toolset), msvc_sdk_includes(sdk));
    record_each(survey, survey_tree, "library", msvc_toolset_libraries(toolset, choice->target),
                msvc_sdk_libraries(sdk, choice->target));
    record_each(survey, survey_path, "runtime", msvc_toolset_runtimes(toolset, choice->target),
                msvc_sdk_runtimes(sdk, choice->target));
    survey_path(survey, "toolset_root", toolset->directory);
    survey_path(survey, "sdk_root", sdk->root);
    if (toolset->install->named && !survey_place(survey, "--vs"))
        survey_path(survey, MSVC_NAMED_INSTALL, toolset->install->root);
    survey_fact(survey, "toolset", toolset->version);
    survey_fact(survey, "msc_ver", text_format("%u", toolset->msc_ver));
    survey_fact(survey, "sdk", sdk->version);
    STRINGS_ADD(&survey->found,
                text_format("Visual C++ %s (%u) in %s: %s", toolset->version, toolset->year,
                            path_native(toolset->install->root), choice->reason),
                text_format("Windows SDK %s in %s", sdk->version, path_native(sdk->root)));
}

/* `suffix` goes after each key. */
static void record_programs(struct survey *survey, const struct msvc_choice *choice, const char *target,
                            const char *suffix) {
    struct strings folders = msvc_toolset_programs(choice->toolset, target);
    const char *version = choice->toolset->version;
    const char *assembler = msvc_find_program(STRINGS(folders.items[0]), text_equal(target, "x86") ? "ml" : "ml64");
    if (assembler)
        survey_tool(survey, text_concat("assembler", suffix), assembler, version);
    /* cl.exe is only a driver: a patch may change the passes and leave it alone. */
    static const char *const passes[] = {"c1", "c1xx", "c2"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        const char *pass = file_find_any_case(folders.items[0], text_concat(passes[i], ".dll"));
        if (pass)
            survey_tool(survey, text_format("compiler%s.%s", suffix, passes[i]), pass, version);
    }
    strings_extend(&folders, msvc_sdk_programs(choice->sdk));
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        const char *program = msvc_find_program(folders, tools[i].program);
        bool of_sdk = program && path_inside(program, choice->sdk->root);
        if (program)
            survey_tool(survey, text_concat(tools[i].tool, suffix), program, of_sdk ? choice->sdk->version : version);
    }
    LIST_FOR_EACH(folder, folders)
        survey_path(survey, text_concat("programs", suffix), *folder);
}

static void record_host_target(struct survey *survey, const struct msvc_choice *choice) {
    struct strings own = msvc_toolset_libraries(choice->toolset, "x64"), sdk = msvc_sdk_libraries(choice->sdk, "x64");
    if (!own.count || !sdk.count || !msvc_toolset_programs(choice->toolset, "x64").count)
        return;
    record_programs(survey, choice, "x64", MSVC_HOST_TARGET);
    record_each(survey, survey_tree, "library" MSVC_HOST_TARGET, own, sdk);
}

static const char *reproducibility(const struct toolchain *toolchain) {
    if (toolchain_fact_has(toolchain, "compiler_flags", "/pathmap"))
        return "Reproducible: objects, libraries and programs; Microsoft's PDBs are not promised";
    if (toolchain_fact_has(toolchain, "compiler_flags", "/Brepro"))
        return "Reproducible within one directory only, since this cl has no /pathmap; Microsoft's PDBs are not "
               "promised";
    return "Not reproducible, since this cl has no /Brepro";
}

const char *msvc_survey(struct survey *survey) {
    struct msvc_choice choice = msvc_choose(survey, true);
    if (choice.obstacle)
        return choice.obstacle;
    record_libraries(survey, &choice);
    record_programs(survey, &choice, choice.target, "");
    if (!text_equal(choice.target, "x64"))
        record_host_target(survey, &choice);
    if (!OS_IS_WINDOWS && !toolchain_path(&survey->toolchain, "wine"))
        survey_path(survey, "wine", wine_find(&survey->toolchain));
    msvc_probe(survey);
    if (toolchain_is_reproducible(&survey->toolchain))
        strings_add(&survey->found, reproducibility(&survey->toolchain));
    return NULL;
}

const char *msvc_survey_libraries(struct survey *survey) {
    struct msvc_choice choice = msvc_choose(survey, false);
    if (!choice.obstacle)
        record_libraries(survey, &choice);
    return choice.obstacle;
}

#include "commands/doctor/missing.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/alias_plan.h"
#include "toolchains/find/libraries/origins.h"
#include "toolchains/find/places.h"

struct advice {
    const char *cause, *fix, *source;
};

static const struct advice advice_by_origin[ORIGIN_COUNT] = {
    [ORIGIN_NVIDIA_DRIVER] = {"it is part of NVIDIA's driver, not of the toolkit",
                              "install NVIDIA's driver from https://www.nvidia.com/drivers",
                              "NVIDIA, CUDA Compatibility"},
    [ORIGIN_GRAPHICS_DRIVER] = {"it comes with a GPU's driver", "install the driver from the GPU's maker", NULL},
    [ORIGIN_ZLIB_FOR_CUDNN] =
        {"it is zlib, which cuDNN 8.3 and later use and do not include",
         "download the x64 zlibwapi.dll from https://www.winimage.com/zLibDll and put it beside cuDNN's DLLs",
         "NVIDIA, cuDNN 8.3 Installation Guide"},
    [ORIGIN_DEBUG_RUNTIME] = {"it is Visual C++'s debug runtime, which only Visual Studio installs",
                              "build it with /MD or /MT, not /MDd",
                              "Microsoft, Determining Which DLLs to Redistribute"},
    [ORIGIN_REDISTRIBUTABLE] = {"it is part of the Visual C++ Redistributable",
                                "winget install Microsoft.VCRedist.2015+.x64",
                                "Microsoft, Determining Which DLLs to Redistribute"},
    [ORIGIN_MINGW] = {"it is MinGW-w64's runtime", "link it with -static, or start it with `vcwrap run DIR -- PROGRAM`",
                      "GCC manual, Link Options"},
};

/* The examined toolkit, then any that the search path leads into. */
static struct cuda_toolkits toolkits_near(const struct examination *examination, const struct missing *missing) {
    struct cuda_toolkits toolkits = {0};
    if (examination->toolkit && examination->toolkit->for_windows == missing->search->for_windows)
        LIST_ADD(&toolkits, *examination->toolkit);
    struct strings folders = strings_tail(missing->ignored, 0);
    strings_extend(&folders, missing->search->variable);
    LIST_FOR_EACH(folder, folders) {
        const struct cuda_toolkit *toolkit =
            library_names_in(*folder).count ? cuda_toolkit_at(path_parent(path_absolute(*folder))) : NULL;
        if (toolkit && toolkit->for_windows == missing->search->for_windows)
            LIST_ADD(&toolkits, *toolkit);
    }
    return toolkits;
}

struct strings missing_other_folders(const struct examination *examination, const struct missing *missing) {
    struct strings searched = strings_tail(missing->ignored, 0), folders = {0};
    strings_extend(&searched, missing->search->variable);
    if (missing->search->for_windows && !OS_IS_WINDOWS)
        strings_extend(&searched, file_search_path("PATH"));
    LIST_FOR_EACH(folder, searched)
        strings_extend(&folders, places_all(*folder, ".|x64|x86_64")); /* CUDA 13 moved its DLLs down there */
    struct cuda_toolkits toolkits = toolkits_near(examination, missing);
    LIST_FOR_EACH(toolkit, toolkits)
        strings_extend(&folders, alias_folders(toolkit, examination->cudnn));
    if (examination->python)
        strings_extend(&folders, python_library_folders(examination->python));
    strings_add(&folders, path_parent(missing->program));
    return folders;
}

static struct advice advise_reach(const struct missing *missing) {
    const char *folder = path_absolute(path_parent(missing->library.elsewhere));
    bool for_windows = missing->search->for_windows;
    if (missing->ignored.count)
        return (struct advice){text_format("it is in %s, but Python 3.8 and later does not search PATH for an "
                                           "extension's DLLs, so the folder must be added before the import",
                                           path_native(folder)),
                               text_concat("import os; ", fix_add_dll_directory(folder)), "What's New In Python 3.8"};
    return (struct advice){
        text_format("it is in %s, which is not on %s", path_native(folder), fix_search_variable(for_windows)),
        fix_search_path(for_windows, STRINGS(folder)), NULL};
}

static struct advice advise_cuda(const struct examination *examination, const struct missing *missing) {
    struct library_name name = library_name_parse(missing->library.name);
    bool is_cudnn = library_name_is_cudnn(name);
    struct advice advice = {is_cudnn ? text_format("it is part of cuDNN %u", name.major)
                                     : "it is part of CUDA's toolkit",
                            is_cudnn ? examine_cudnn_fix(examination, NULL, name.major)
                                     : "install the CUDA release that the program was built for; `vcwrap list` shows "
                                       "those of this machine",
                            NULL};
    struct cuda_toolkits toolkits = toolkits_near(examination, missing);
    LIST_FOR_EACH(toolkit, toolkits) {
        struct alias alias =
            alias_plan(alias_folders(toolkit, examination->cudnn), toolkit->version, missing->library.name,
                       missing->library.versioned ? ALIAS_VERSIONED : ALIAS_IMPORTED);
        if (alias.verdict == ALIAS_SAFE)
            return (struct advice){text_format("CUDA %s calls it %s", toolkit->version, path_name(alias.source)),
                                   FIX_COMMAND("vcwrap", "alias", "--cuda", path_native(toolkit->path), "--out",
                                               "cuda-aliases", "--for", path_native(missing->program)),
                                   NULL};
        if (alias.verdict == ALIAS_OTHER_MAJOR)
            advice.cause = text_format("%s is another version, which cannot stand for it", path_native(alias.source));
    }
    return advice;
}

static struct advice advise(const struct examination *examination, const struct missing *missing) {
    if (missing->library.elsewhere)
        return advise_reach(missing);
    if (advice_by_origin[library_origin_of(missing->library.name)].cause)
        return advice_by_origin[library_origin_of(missing->library.name)];
    if (library_name_parse(missing->library.name).library)
        return advise_cuda(examination, missing);
    const char *fix =
        missing->ignored.count
            ? "put it beside the extension, or name its folder with os.add_dll_directory()"
            : text_format("install it, then add its folder to %s", fix_search_variable(missing->search->for_windows));
    return (struct advice){"no folder that is searched has it", fix, NULL};
}

void missing_report(struct examination *examination, const struct missing *missing) {
    struct advice advice = advise(examination, missing);
    /* A program may well do without a library that it loads late, but cuDNN ends the process. */
    bool optional = missing->library.late && !text_matches(text_lower(missing->library.chain), "*cudnn*");
    struct finding *finding =
        report_problem(&examination->report, optional ? LEVEL_WARNING : LEVEL_ERROR, "missing-library", advice.fix,
                       "%s is not found, and %s needs it%s: %s", missing->library.name, missing->library.chain,
                       missing->library.late ? " on first use" : "", advice.cause);
    finding->source = advice.source;
    if (missing->library.misfit)
        finding->details = STRINGS(missing->library.misfit);
}

#include "toolchains/choose/msvc_choice.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/cuda.h"
#include "wrappers/run/launcher.h"
#include "wrappers/wine/wine.h"

/* A version that someone asked for. */
struct wish {
    const char *version, *source;
};

static struct wish wish_for(const struct survey *survey, const struct key *key, const char *locked,
                            const char *bazel_variable) {
    const char *flag = text_concat("--", key->name), *setting = settings_text(&survey->toolchain.settings, key);
    bool by_flag = cli_has(survey->call, flag);
    if (!by_flag && locked)
        return (struct wish){locked, "the lock"};
    if (*setting && !text_among(text_lower(setting), "auto newest latest"))
        return (struct wish){setting, by_flag ? flag : SETTINGS_FILE};
    return (struct wish){by_flag ? NULL : os_variable(bazel_variable), bazel_variable};
}

static struct msvc_toolsets wished_toolsets(struct msvc_toolsets all, struct wish wish) {
    struct msvc_toolsets wished = {0};
    struct strings versions = {0};
    LIST_FOR_EACH(toolset, all) {
        strings_add_new(&versions, text_format("%s (%u)", toolset->version, toolset->year));
        if (!wish.version || msvc_toolset_matches(toolset, wish.version))
            LIST_ADD(&wished, *toolset);
    }
    if (!wished.count)
        fail("%s asks for toolset %s, which is not installed; give --toolset one of %s", wish.source, wish.version,
             strings_join(versions, ", "));
    return wished;
}

static const struct msvc_sdk *sdk_for(const struct msvc_install *install, const char *target, const char *version) {
    LIST_FOR_EACH(sdk, install->sdks)
        if ((!version || msvc_sdk_matches(sdk, version)) && msvc_sdk_libraries(sdk, target).count)
            return sdk;
    return NULL;
}

static void check_sdk_wish(struct msvc_sdks all, struct wish wish) {
    struct strings versions = {0};
    LIST_FOR_EACH(sdk, all) {
        if (!wish.version || msvc_sdk_matches(sdk, wish.version))
            return;
        strings_add_new(&versions, sdk->version);
    }
    if (versions.count)
        fail("%s asks for Windows SDK %s, which is not installed; give --sdk one of %s", wish.source, wish.version,
             strings_join(versions, ", "));
}

/* Why a toolset's headers and libraries cannot serve, or NULL. */
static const char *library_obstacle(const struct msvc_toolset *toolset, const char *target, const char *sdk) {
    const char *root = path_native(toolset->install->root);
    if (!msvc_toolset_includes(toolset).count)
        return text_format("toolset %s in %s has no headers; repair it with the Visual Studio Installer",
                           toolset->version, root);
    if (!msvc_toolset_libraries(toolset, target).count)
        return text_format("toolset %s in %s has no libraries for %s, only for: %s; install them, or change the target",
                           toolset->version, root, target, strings_join(msvc_toolset_targets(toolset), ", "));
    if (!sdk_for(toolset->install, target, sdk))
        return text_format("the Windows SDK for %s is missing beside %s; add one with the Visual Studio Installer",
                           target, root);
    return NULL;
}

static const char *program_obstacle(const struct survey *survey, const struct msvc_toolset *toolset,
                                    const char *target) {
    static const char *const needed[] = {"cl", "link", "lib"};
    struct strings folders = msvc_toolset_programs(toolset, target);
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!msvc_find_program(folders, needed[i]))
            return text_format("toolset %s in %s has no %s.exe for %s; install it, or use --backend clang-cl",
                               toolset->version, path_native(toolset->install->root), needed[i], target);
    if (launcher_backend_needs_wine(survey->toolchain.settings.backend) && !wine_find(&survey->toolchain))
        return "cl.exe needs Wine on this host; install wine, or use --backend clang-cl";
    return NULL;
}

static size_t choose_for_cuda(struct survey *survey, struct msvc_toolsets toolsets, const char *family) {
    struct host_compiler *hosts = arena_allocate(toolsets.count * sizeof *hosts);
    for (size_t i = 0; i < toolsets.count; i++) {
        const struct msvc_toolset *toolset = &toolsets.items[i];
        hosts[i] = (struct host_compiler){family, toolset->version, toolset->msc_ver, msvc_toolset_includes(toolset)};
    }
    return cuda_choose_host(survey, hosts, toolsets.count);
}

static const char *reason_for(const struct msvc_toolset *toolset, size_t rank, struct wish wish) {
    const char *why = rank           ? "the best that this CUDA accepts"
                      : wish.version ? text_format("as %s asks", wish.source)
                                     : "the newest";
    return text_format("%s; %s %s", why, toolset->install->named ? "named by" : "found through",
                       toolset->install->source);
}

static const char *nothing_found(const char *named, struct wish wish) {
    if (named)
        fail("there is no Visual C++ in %s; give --vs a Visual Studio, or a tree from msvc-wine or xwin",
             path_native(named));
    const char *obstacle = OS_IS_WINDOWS ? "no Visual Studio with C++ was found; install one, or name it with --vs"
                                         : "no tree from msvc-wine or xwin was found; name one with --vs";
    if (text_equal(wish.source, "--toolset"))
        fail("%s", obstacle);
    return obstacle;
}

struct msvc_choice msvc_choose(struct survey *survey) {
    const struct backend *backend = survey->toolchain.settings.backend;
    const char *named = survey->toolchain.local.given_vs;
    const char *target = survey->toolchain.settings.target->name;
    struct wish wish = wish_for(survey, SETTING(toolset), survey->locked.toolset, "BAZEL_VC_FULL_VERSION");
    struct wish sdk_wish = wish_for(survey, SETTING(sdk), survey->locked.sdk, "BAZEL_WINSDK_FULL_VERSION");
    struct msvc_machine machine = msvc_discover(named, survey->previous.named_visual_studio);
    if (!machine.toolsets.count)
        return (struct msvc_choice){.obstacle = nothing_found(named, wish)};

    struct msvc_toolsets wished = wished_toolsets(machine.toolsets, wish), usable = {0};
    check_sdk_wish(machine.sdks, sdk_wish);
    const char *first_obstacle = NULL;
    LIST_FOR_EACH(toolset, wished) {
        const char *obstacle = library_obstacle(toolset, target, sdk_wish.version);
        if (!obstacle && backend->vendor == VENDOR_MICROSOFT)
            obstacle = program_obstacle(survey, toolset, target);
        if (!obstacle)
            LIST_ADD(&usable, *toolset);
        else if (toolset == wished.items)
            first_obstacle = obstacle;
    }
    if (!usable.count && named && library_obstacle(wished.items, target, sdk_wish.version))
        fail("%s", first_obstacle);
    if (!usable.count)
        return (struct msvc_choice){.obstacle = first_obstacle};

    LIST_FOR_EACH(note, machine.notes)
        warn("%s; it is ignored", *note);
    if (first_obstacle)
        warn("%s", first_obstacle);
    size_t rank = choose_for_cuda(survey, usable, backend->name);
    const struct msvc_toolset *toolset = &usable.items[rank];
    return (struct msvc_choice){NULL, target, toolset, sdk_for(toolset->install, target, sdk_wish.version),
                                reason_for(toolset, rank, wish)};
}

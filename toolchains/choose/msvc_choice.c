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
        strings_add_new(&versions, text_format("%s (%u%s)", toolset->version, toolset->year,
                                               toolset->is_preview ? ", a preview" : ""));
        if (!wish.version || msvc_toolset_matches(toolset, wish.version))
            LIST_ADD(&wished, *toolset);
    }
    if (!wished.count)
        fail("%s asks for toolset %s, which is not installed; give --toolset one of %s", wish.source, wish.version,
             strings_join(versions, ", "));
    return wished;
}

/* The first that the toolset can compile, or else the first. */
static const struct msvc_sdk *sdk_for(const struct msvc_toolset *toolset, const char *target, const char *version) {
    const struct msvc_sdk *unsuited = NULL;
    LIST_FOR_EACH(sdk, toolset->install->sdks) {
        if ((version && !msvc_sdk_matches(sdk, version)) || !msvc_sdk_libraries(sdk, target).count)
            continue;
        if (msvc_sdk_suits(sdk->version, toolset->msc_ver, target))
            return sdk;
        unsuited = unsuited ? unsuited : sdk;
    }
    return unsuited;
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
    if (!sdk_for(toolset, target, sdk))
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

/* Those whose C++ library takes this clang, or all if none does. */
static struct msvc_toolsets taking_clang(struct msvc_toolsets toolsets, const char *clang) {
    struct msvc_toolsets taking = {0};
    LIST_FOR_EACH(toolset, toolsets) {
        const char *least = msvc_least_clang(msvc_toolset_includes(toolset));
        if (!least || text_compare_versions(clang, least) >= 0)
            LIST_ADD(&taking, *toolset);
    }
    return taking.count ? taking : toolsets;
}

static size_t choose_for_cuda(struct survey *survey, struct msvc_toolsets toolsets, const char *family) {
    struct host_compiler *hosts = arena_allocate(toolsets.count * sizeof *hosts);
    for (size_t i = 0; i < toolsets.count; i++) {
        const struct msvc_toolset *toolset = &toolsets.items[i];
        hosts[i] = (struct host_compiler){family, toolset->version, toolset->msc_ver, msvc_toolset_includes(toolset)};
    }
    return cuda_choose_host(survey, hosts, toolsets.count);
}

static const char *reason_for(const struct msvc_toolset *toolset, const char *constraint, struct wish wish) {
    const char *why = constraint            ? constraint
                      : wish.version        ? text_format("as %s asks", wish.source)
                      : toolset->is_preview ? "a preview, for want of a release"
                                            : "the newest release";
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
    const char *clang = survey->toolchain.lock.clang;
    struct msvc_toolsets fitting = backend->vendor == VENDOR_LLVM && clang ? taking_clang(usable, clang) : usable;
    size_t rank = choose_for_cuda(survey, fitting, backend->name);
    const struct msvc_toolset *toolset = &fitting.items[rank];
    const char *constraint = rank                                              ? "the best that this CUDA accepts"
                             : toolset->directory != usable.items[0].directory ? "the best that accepts this clang"
                                                                               : NULL;
    const struct msvc_sdk *sdk = sdk_for(toolset, target, sdk_wish.version);
    if (backend->vendor == VENDOR_MICROSOFT && !msvc_sdk_suits(sdk->version, toolset->msc_ver, target))
        warn("Visual C++ %s cannot compile all headers of Windows SDK %s for %s; install SDK 22621 or an older one",
             toolset->version, sdk->version, target);
    return (struct msvc_choice){NULL, target, toolset, sdk, reason_for(toolset, constraint, wish)};
}
